// Keeps the index in line with the Markdown files, and adds lessons to them. One piece of work at a time, with files
// read and written off the loop. Use from the event loop only.
#pragma once

#include "crewd/base/files.hpp"
#include "crewd/knowledge/lessons.hpp"
#include "crewd/permissions/boundary.hpp"

namespace crewd::knowledge {

/// "knowledge/scars.md"
[[nodiscard]] fs::path shared_file_for(LessonKind kind);

class LessonIndex {
 public:
  LessonIndex(store::Writer& writer, const config::Live& config) : writer_(writer), config_(config) {}

  Task<> refresh();
  /// Appends the lesson to the file. False when the file says the same already.
  Task<Result<bool>> add(permissions::Place file, Lesson lesson);

 private:
  Task<> take_turn();
  void end_turn();

  store::Writer& writer_;
  const config::Live& config_;
  bool busy_ = false;
  Signal freed_;
};

}  // namespace crewd::knowledge
