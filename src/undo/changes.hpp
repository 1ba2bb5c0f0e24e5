// What a folder holds, what has changed in it, and how both are written down. Pure.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <boost/unordered/unordered_flat_map.hpp>

#include "crewd/base/clock.hpp"
#include "crewd/base/describe.hpp"

namespace crewd::undo {

/// Stored as these characters. Of an unsaved folder, not even the names are known.
enum class Kind : char { absent = '-', file = 'f', link = 'l', folder = 'd', unsaved_file = 'F', unsaved_folder = 'D' };

struct Entry {
  Kind kind = Kind::absent;
  std::uint64_t mode = 0;
  std::uint64_t size = 0;
  /// While this stays the same, the entry need not be examined again. 0 is the same as nothing.
  std::uint64_t stamp = 0;
  std::string content;  ///< A file's blob, or where a link leads.

  [[nodiscard]] bool is_saved() const { return kind != Kind::unsaved_file && kind != Kind::unsaved_folder; }
  [[nodiscard]] bool is_folder() const { return kind == Kind::folder || kind == Kind::unsaved_folder; }
  [[nodiscard]] bool same_as(const Entry& other) const {
    return kind == other.kind && mode == other.mode && content == other.content &&
           (kind != Kind::unsaved_file || stamp == other.stamp);
  }
};

/// By path from the folder.
using Listing = boost::unordered_flat_map<std::string, Entry, std::hash<std::string>>;

struct Change {
  std::string path;
  Entry before;
  Entry after;
  Time at;  ///< When the file was last touched, where that tells when it changed. Not stored.
};

/// What differs between two snapshots, each folder before what it holds.
using Step = std::vector<Change>;

/// Who made changes: a turn, an undo, or nobody that we know of.
struct Author {
  std::string id;     ///< What people type.
  std::string agent;  ///< Empty unless it is a turn.
  std::string session;
  std::string thread;  ///< These two as work::task_at() names them.
  std::string task;
  std::string undoes;  ///< The id that an undo put back.
  Time at;
  std::string folder;
  bool undone = false;
};
BOOST_DESCRIBE_STRUCT(Author, (), (id, agent, session, thread, task, undoes, at, folder, undone))

/// One author's changes to one folder.
struct Record {
  Author author;
  std::vector<Step> steps;
};

[[nodiscard]] std::string written(const Listing& listing);
[[nodiscard]] Listing read_listing(std::string_view text);
/// Its first line is the author, in JSON.
[[nodiscard]] std::string written(const Record& record);
[[nodiscard]] Record read_record(std::string_view text);

/// From before the first step to after the last.
[[nodiscard]] Step net_changes(const Record& record);
/// The outermost `.git` that the path is or lies in; empty for none.
[[nodiscard]] std::string_view git_folder_of(std::string_view path);
/// Empty at the top.
[[nodiscard]] std::string_view parent_of(std::string_view path);

}  // namespace crewd::undo
