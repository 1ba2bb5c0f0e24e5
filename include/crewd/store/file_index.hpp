// Keeps an index in line with a collection of files. It remembers each file's stamp, so that only changed files are
// read, and writes in small commits, so that turns go on meanwhile. What is stored of a file is the caller's business.
// Use from the event loop only, with one update at a time for a collection.
#pragma once

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/store/writer.hpp"

namespace crewd::store {

/// It comes before the schemas of its users.
Schema file_index_schema();

/// By path, a text that differs after any change to the file. It is empty for a file that has gone.
using FileStamps = std::map<std::string, std::optional<std::string>>;

/// What brings the index of one file up to date. `apply` is called with each number below `count`, in order.
struct FileEdits {
  std::size_t count = 0;
  std::function<void(Transaction&, std::size_t)> apply;
  std::string trouble;  ///< Why the file could not be read.
};
using FileReader = std::function<Task<FileEdits>(const std::string& path, bool gone)>;

/// Those of the `present` files that are not as they were indexed, and those that have gone.
[[nodiscard]] FileStamps stale_files(Database& db, std::string_view collection, FileStamps present);
/// Reads each of those. A file's stamp is stored with its last edit, so one that a crash leaves half done stays stale.
Task<Result<>> index_files(Writer& writer, std::string collection, FileStamps present, FileReader read);
/// The first few reasons why files are not in the index.
[[nodiscard]] std::vector<std::string> file_troubles(Database& db, std::string_view collection);

}  // namespace crewd::store
