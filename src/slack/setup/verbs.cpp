// crewd slack manifest
#include "crewd/terminal/output.hpp"

#include "manifest.hpp"
#include "setup.hpp"

namespace crewd::slack {
namespace {

/// Only the manifest goes to standard output, so that it can be piped.
terminal::Outcome print_manifest(const terminal::Call& call) {
  const auto made = manifest(call.has("--name") ? call.text("--name") : "Crew");
  if (!made) return terminal::exit_with(terminal::Exit::Code::usage, made.error().message);
  terminal::print(made->json + "\n");
  terminal::print_aside(fmt::format(R"(
1. Create the app with this link, which has the manifest filled in:

{}

2. Under Basic Information, generate an app-level token (xapp-...) with the scope connections:write.
3. Under Install App, install it and copy the bot token (xoxb-...).
4. Put them in channels.slack.appToken and botToken in {}, and invite the bot to its channels.

For the first app, `crewd init` on a terminal takes you through these steps and writes the config.
)",
                                    made->create_link, call.paths.config.string()));
  return {};
}

}  // namespace

terminal::Verbs manifest_verbs() {
  terminal::Verbs verbs;
  verbs.push_back({.name = "slack", .summary = "Set up Slack"});
  verbs.push_back({.name = "slack manifest",
                   .summary = "Print the app manifest and the link that creates the app",
                   .options = {{"--name", "The bot's name (default Crew)", Takes::text}},
                   .run = print_manifest});
  return verbs;
}

}  // namespace crewd::slack
