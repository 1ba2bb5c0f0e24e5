// crewd config validate, get, keys and schema
#include "crewd/config/inspect.hpp"
#include "crewd/config/keys.hpp"

#include "../listing.hpp"

namespace crewd::cli {
namespace {

Outcome validate_config(const Call& call) {
  const config::Loaded loaded = config::load(call.paths, call.environment);
  const std::vector<std::string> errors = terminal::config_errors(call.paths, loaded);
  std::vector<std::string> warnings;
  if (loaded.snapshot) {
    for (const config::Diagnostic& warning : loaded.snapshot->warnings) warnings.push_back(config::describe(warning));
  }
  const std::string path = call.paths.config.string();
  if (call.has("--json")) {
    print_json({{"path", path}, {"valid", loaded.snapshot != nullptr}, {"errors", errors}, {"warnings", warnings}});
  } else {
    for (const std::string& error : errors) print_aside(fmt::format("error: {}\n", error), Style::bad);
    for (const std::string& warning : warnings) print_aside(fmt::format("warning: {}\n", warning), Style::warning);
    if (loaded.snapshot) print(fmt::format("{} is valid.\n", path), Style::good);
  }
  if (!loaded.snapshot) return exit_with(Exit::Code::bad_config);
  return {};
}

Outcome get_setting(const Call& call) {
  const auto value = config::inspect(call.paths, call.environment, call.text("path"));
  if (!value) {
    const bool file_is_readable = config::inspect(call.paths, call.environment, "").has_value();
    return exit_with(file_is_readable ? Exit::Code::failed : Exit::Code::bad_config, value.error().message);
  }
  if (value->is_string() && !call.has("--json")) {
    print(value->get<std::string>() + "\n");
  } else {
    print_json(*value);
  }
  return {};
}

Outcome list_keys(const Call& call) {
  Listing listing{.when_empty = "No setting starts with that."};
  for (const config::Key& key : config::known_keys(call.text("start"))) {
    listing.rows.push_back({{"key", "KEY", key.path},
                            {"file", "FILE", key.file},
                            {"default", "DEFAULT", key.usual},
                            {"values", "VALUES", key.values}});
  }
  print_listing(call, listing);
  return {};
}

/// The file's format is OpenClaw's, and a second description of it would drift.
Outcome point_to_schema(const Call& /*call*/) {
  return fail(
      "openclaw.json keeps OpenClaw's format, so its JSON Schema comes from `openclaw config schema`. Here, "
      "`crewd config validate` checks every key of that file and of crewd.json, and names each that is not acted on.");
}

}  // namespace

void add_config_verbs(Verbs& verbs) {
  verbs.push_back({.name = "config", .summary = "Check, read and change openclaw.json and crewd.json"});
  verbs.push_back({.name = "config validate",
                   .summary = "Report errors and warnings, with their lines",
                   .options = {json_option()},
                   .run = validate_config});
  verbs.push_back(
      {.name = "config get",
       .summary = "Print a setting, with secrets masked",
       .options = {{"path", "Such as bindings[0].match; without it, everything", Takes::text}, json_option()},
       .run = get_setting});
  verbs.push_back(
      {.name = "config keys",
       .summary = "List the settings that crewd reads, with their values",
       .options = {{"start", "Only those that start with this, such as tools.web", Takes::text}, json_option()},
       .run = list_keys});
  verbs.push_back({.name = "config schema", .summary = "Say where the file's JSON Schema is", .run = point_to_schema});
}

}  // namespace crewd::cli
