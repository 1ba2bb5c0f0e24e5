#include "folders.hpp"

#include <cerrno>

#include <fcntl.h>
#include <re2/re2.h>
#include <sys/stat.h>

namespace crewd::board {

std::string_view short_id(std::string_view id) { return id.substr(0, 6); }

std::string folder_name(std::string_view title, std::string_view id) {
  constexpr std::size_t longest_name = 120;
  static const RE2 special(R"([^\pL\pM\pN])");
  std::string kept(head(trim(title), longest_name));
  RE2::GlobalReplace(&kept, special, "_");
  return fmt::format("{}_{}", kept, short_id(id));
}

fs::path folder_path(const config::Board& settings, std::string_view folder) {
  return settings.root / "tasks" / folder;
}

Result<> make_folder(const config::Board& settings, const fs::path& folder) {
  const fs::path tasks = folder_path(settings, "");
  CREWD_TRY(make_private_folder(tasks));
  Descriptor parent(::open(tasks.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC));
  for (const fs::path& step : folder) {
    if (!parent || (::mkdirat(parent.get(), step.c_str(), 0777) != 0 && errno != EEXIST)) {
      return system_failure(tasks / folder);
    }
    parent = Descriptor(::openat(parent.get(), step.c_str(), O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC));
  }
  if (!parent) return system_failure(tasks / folder);
  return {};
}

}  // namespace crewd::board
