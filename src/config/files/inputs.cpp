#include "inputs.hpp"

#include <system_error>

namespace crewd::config {

Inputs::Content Inputs::document(const fs::path& path) {
  stamps_.emplace(path, stamp_of(path));
  if (const auto known = documents_.find(path); known != documents_.end()) return known->second;
  if (replaying_) return std::nullopt;
  Content content = side_file(path);
  if (content && *content) documents_.emplace(path, **content);
  return content;
}

Inputs::Content Inputs::side_file(const fs::path& path) {
  stamps_.emplace(path, stamp_of(path));
  if (!is_present(path)) return std::nullopt;
  CREWD_TRY(auto&& bytes, read_file(path, max_file_bytes));
  return std::move(bytes);
}

bool is_present(const fs::path& path) {
  std::error_code ignored;
  return fs::status(path, ignored).type() != fs::file_type::not_found;
}

fs::path working_folder() {
  std::error_code error;
  const fs::path folder = fs::current_path(error);
  return error ? "/" : folder;
}

fs::path resolve_path(std::string_view written, const fs::path& home, const fs::path& base) {
  const bool from_home = written == "~" || written.starts_with("~/");
  const fs::path path =
      (from_home ? fs::path(home.string() + std::string(written.substr(1))) : base / written).lexically_normal();
  return path.has_filename() ? path : path.parent_path();
}

}  // namespace crewd::config
