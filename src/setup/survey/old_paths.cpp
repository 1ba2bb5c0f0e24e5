// Paths that have come along from another machine or another login.
#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"

#include "parts.hpp"

namespace crewd::setup {
namespace {

/// The home folder that an absolute path is in; empty when it shows none.
std::string_view home_in(std::string_view path) {
  for (const std::string_view state : {"/.openclaw", "/.clawdbot"}) {
    if (path.contains(state)) return path.substr(0, path.find(state));
  }
  for (const std::string_view homes : {"/home/", "/Users/"}) {
    if (path.starts_with(homes) && path.size() > homes.size()) return path.substr(0, path.find('/', homes.size()));
  }
  return path.starts_with("/root/") ? "/root" : "";
}

}  // namespace

void check_old_paths(Part& part, const config::Paths& paths, std::string_view where, std::string_view text) {
  constexpr std::string_view delimiters = " \t\n\"'`()[]<>=,;";
  for (std::size_t at = text.find('/'); at != std::string_view::npos;) {
    const std::size_t end = text.find_first_of(delimiters, at);
    const bool starts_word =
        at == 0 || delimiters.contains(text[at - 1]) || static_cast<unsigned char>(text[at - 1]) >= 0x80;
    std::string_view path = text.substr(at, end - at);
    if (path.ends_with('.')) path.remove_suffix(1);
    const std::string_view home = starts_word ? home_in(path) : "";
    std::error_code absent;
    if (!home.empty() && !(paths.home / "").native().starts_with(std::string(home) + "/") &&
        !path.starts_with(paths.state.native()) && !fs::exists(path, absent)) {
      return part.add(
          "paths", {Finding::Level::warning,
                    fmt::format("{} names {}, which is not there, in another home folder.", where, excerpt(path, 200)),
                    fmt::format("Write {} in place of {}.", paths.home.string(), excerpt(home, 200))});
    }
    at = text.find('/', end);
  }
}

}  // namespace crewd::setup
