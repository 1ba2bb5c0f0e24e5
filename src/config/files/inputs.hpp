// The files behind one load. Every read goes through here, so that the load knows what to watch and what to keep.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "crewd/base/files.hpp"
#include "crewd/base/result.hpp"
#include "crewd/base/stamp.hpp"

namespace crewd::config {

using TextByPath = std::map<fs::path, std::string>;

class Inputs {
 public:
  static constexpr std::size_t max_file_bytes = std::size_t{2} << 20;
  /// The value is empty when there is no such file.
  using Content = Result<std::optional<std::string>>;

  Inputs() = default;
  /// Documents come from `kept` and not from the disk.
  explicit Inputs(TextByPath kept) : documents_(std::move(kept)), replaying_(true) {}

  /// openclaw.json, a file that it includes, or crewd.json.
  Content document(const fs::path& path);
  /// A file of variables or secrets: watched, but never kept.
  Content side_file(const fs::path& path);
  /// The same for one that may well be absent. Empty unless it can be read.
  std::string side_text(const fs::path& path) { return side_file(path).value_or("").value_or(""); }

  [[nodiscard]] const TextByPath& documents() const { return documents_; }
  [[nodiscard]] const TextByPath& stamps() const { return stamps_; }

 private:
  TextByPath documents_;
  TextByPath stamps_;
  bool replaying_ = false;
};

/// Also true for what cannot be examined, so that reading it reports why.
[[nodiscard]] bool is_present(const fs::path& path);

[[nodiscard]] fs::path working_folder();

/// An absolute path, from one that may start with `~` or be relative to `base`.
[[nodiscard]] fs::path resolve_path(std::string_view written, const fs::path& home, const fs::path& base);

}  // namespace crewd::config
