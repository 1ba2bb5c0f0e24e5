// crewd slack manifest
#include "crewd/slack/manifest.hpp"

#include "../verb.hpp"

namespace crewd::cli {
namespace {

/// Only the manifest goes to standard output, so that it can be piped.
Outcome print_manifest(const Call& call) {
  const auto manifest = slack::manifest(call.has("--name") ? call.text("--name") : "Crew");
  if (!manifest) return exit_with(Exit::Code::usage, manifest.error().message);
  print(manifest->json + "\n");
  print_aside(fmt::format(R"(
1. Create the app with this link, which has the manifest filled in:

{}

2. Under Basic Information, generate an app-level token (xapp-...) with the scope connections:write.
3. Under Install App, install it and copy the bot token (xoxb-...).
4. Put them in channels.slack.appToken and botToken in {}, and invite the bot to its channels.

For the first app, `crewd init` on a terminal takes you through these steps and writes the config.
)",
                          manifest->create_link, call.paths.config.string()));
  return {};
}

}  // namespace

void add_slack_verbs(Verbs& verbs) {
  verbs.push_back({.name = "slack", .summary = "Set up Slack"});
  verbs.push_back({.name = "slack manifest",
                   .summary = "Print the app manifest and the link that creates the app",
                   .options = {{"--name", "The bot's name (default Crew)", Takes::text}},
                   .run = print_manifest});
}

}  // namespace crewd::cli
