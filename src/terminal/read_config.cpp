#include "crewd/terminal/read_config.hpp"

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/terminal/output.hpp"

namespace crewd::terminal {

std::vector<std::string> config_errors(const config::Paths& paths, const config::Loaded& loaded) {
  if (loaded.snapshot) return {};
  if (!has_config(paths)) return {fmt::format("{} does not exist. `crewd init` creates one.", paths.config.string())};
  std::vector<std::string> errors;
  for (const config::Diagnostic& error : loaded.errors) errors.push_back(config::describe(error));
  return errors;
}

bool has_config(const config::Paths& paths) {
  std::error_code ignored;
  return fs::symlink_status(paths.config, ignored).type() != fs::file_type::not_found;
}

Result<std::shared_ptr<const config::Snapshot>, Exit> read_config(const Call& call) {
  const config::Loaded loaded = config::load(call.paths, call.environment);
  if (loaded.snapshot) return loaded.snapshot;
  const std::string errors = join(config_errors(call.paths, loaded), "\n");
  auto last_good = config::load_last_good(call.paths, call.environment).snapshot;
  if (!last_good) return exit_with(Exit::Code::bad_config, errors);
  print_aside(errors + "\nUsing the last good configuration, as the gateway does.\n", Style::warning);
  return last_good;
}

}  // namespace crewd::terminal
