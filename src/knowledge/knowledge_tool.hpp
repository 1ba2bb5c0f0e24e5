// The `knowledge` tool.
#pragma once

#include "crewd/agent/tool.hpp"
#include "crewd/tools/meanings.hpp"
#include "crewd/work/audience.hpp"

#include "lesson_index.hpp"

namespace crewd::knowledge {

[[nodiscard]] std::shared_ptr<agent::Tool> make_knowledge_tool(store::Writer& writer, work::Audiences& audiences,
                                                               LessonIndex& index, permissions::Boundaries& boundaries,
                                                               tools::Meanings& meanings);

/// As a model is shown them, each cut to a bounded length.
[[nodiscard]] std::string lessons_text(std::vector<Lesson> lessons);

}  // namespace crewd::knowledge
