#include "knowledge_tool.hpp"

#include "crewd/base/text.hpp"
#include "crewd/crew/arguments.hpp"
#include "crewd/forms/lessons.hpp"

#include "distilling.hpp"

namespace crewd::knowledge {
namespace {

constexpr std::size_t longest_stored_field = 2000;
constexpr std::size_t longest_shown_field = 600;
constexpr int lessons_found = 8;

/// The first of these arguments that is given, as one line that cannot open a comment.
std::string line_at(const Json& arguments, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    const std::string text = crew::prose_at(arguments, key);
    if (!trim(text).empty()) return replace_all(excerpt(text, text.size() + 1), "<!--", "<! --");
  }
  return {};
}

/// The closeout that the turn is about, else its task, else who wrote it.
std::string source_of(store::Database& db, const agent::Turn& turn) {
  const bool distils = turn.first().kind == queue::WakeKind::knowledge;
  if (const auto closeout =
          distils ? crew::find_closeout(db, to_integer(turn.first().data).value_or(0)) : std::nullopt) {
    return fmt::format("{}'s closeout \"{}\", TID:{}", closeout->agent, excerpt(closeout->title, 200), closeout->tid);
  }
  if (const auto task = crew::latest_task(db, turn.session.key)) {
    return fmt::format("{}'s task \"{}\", TID:{}", task->agent, excerpt(task->title, 200), task->tid);
  }
  return fmt::format("{}, {}", turn.session.agent, local_time(turn.first().added_at, "%F"));
}

Result<Lesson> lesson_at(const Json& arguments) {
  Lesson lesson{.text = line_at(arguments, {"text", "statement", "content"}),
                .scope = line_at(arguments, {"scope"}),
                .counter_example = line_at(arguments, {"counterExample", "counter_example", "counterexample"}),
                .exception = line_at(arguments, {"exception", "rollback"}),
                .source = line_at(arguments, {"source"})};
  const std::string kind = lower(line_at(arguments, {"kind", "type"}));
  for (const LessonKind known : forms::lesson_kinds) {
    if (kind.starts_with(name(known))) lesson.kind = known;
  }
  if (!kind.starts_with(name(lesson.kind))) return fail("kind is scar, pattern or principle.");
  if (lesson.text.empty()) return fail("text is missing: the lesson in one sentence.");
  if (lesson.scope.empty()) return fail("scope is missing: where the lesson holds.");
  for (const std::string* field :
       {&lesson.text, &lesson.scope, &lesson.counter_example, &lesson.exception, &lesson.source}) {
    if (field->size() > longest_stored_field)
      return fail("A field is over {} bytes. Shorten it.", longest_stored_field);
  }
  return lesson;
}

class KnowledgeTool final : public agent::Tool {
 public:
  KnowledgeTool(store::Writer& writer, work::Audiences& audiences, LessonIndex& index,
                permissions::Boundaries& boundaries, tools::Meanings& meanings)
      : writer_(writer), audiences_(audiences), index_(index), boundaries_(boundaries), meanings_(meanings) {}

  [[nodiscard]] const model::ToolSpec& spec() const override {
    static const model::ToolSpec spec{
        "knowledge",
        "The crew's lessons. search: query. add: kind, text (one sentence), scope (where it holds), counterExample.",
        R"({"type":"object","properties":{"action":{"type":"string","enum":["search","add"]},"query":{"type":"string"},)"
        R"("kind":{"type":"string","enum":["scar","pattern","principle"]},"text":{"type":"string"},)"
        R"("scope":{"type":"string"},"counterExample":{"type":"string"}},"required":["action"]})"};
    return spec;
  }
  [[nodiscard]] bool offered(const agent::Turn& turn) const override { return turn.visitor.empty(); }
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }
  /// Its file may be a link to another.
  [[nodiscard]] bool changes_files() const override { return true; }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    const std::string action = lower(text_at(call.arguments, "action"));
    if (action == "search") co_return agent::ToolResult::of(co_await search(call));
    if (action == "add" || action == "store") {
      auto added = agent::ToolResult::of(co_await add(call));
      if (call.turn.first().kind == queue::WakeKind::knowledge) added.finishes = agent::Finishes::once_said;
      co_return added;
    }
    co_return agent::ToolResult::error("action is search or add.");
  }

 private:
  Task<Result<std::string>> search(const agent::Call& call) {
    const std::string query = line_at(call.arguments, {"query", "text"});
    if (query.empty()) co_return fail("query is missing: a few words to look for.");
    co_await index_.refresh();
    const auto meant = co_await meanings_.search(call.turn, call.turn.config->senses->search, lesson_corpus(), query);
    auto lessons = search_lessons(db_, query, call.turn.session.agent, lessons_found, meant.nearest);
    const std::string text = lessons.empty() ? "Nothing matches." : lessons_text(std::move(lessons));
    co_return meant.caveat.empty() ? text : text + "\n" + meant.caveat;
  }

  Task<Result<std::string>> add(const agent::Call& call) {
    CREWD_CO_TRY(auto&& lesson, lesson_at(call.arguments));
    // A closeout was checked before the officer was given it.
    Result<> passes;
    if (call.turn.first().kind != queue::WakeKind::knowledge) {
      co_await writer_.commit([&](auto& tx) { passes = audiences_.may_keep(tx, call.turn.first().work); });
    }
    if (!passes) {
      co_return fail(
          "Not stored: this conversation {}, and lessons are shown in every channel. Give the lesson in your "
          "reply, so that a person can pass it on.",
          passes.error().message);
    }
    if (lesson.source.empty()) lesson.source = source_of(db_, call.turn);
    const std::string relative = shared_file_for(lesson.kind);
    CREWD_CO_TRY(const auto& file, boundaries_.of(call.turn).resolve((call.turn.agent()->workspace / relative).native(),
                                                                     permissions::Access::write));
    CREWD_CO_TRY(const auto& added, co_await index_.add(file, std::move(lesson)));
    co_return fmt::format("{} in {}.", added ? "Stored" : "It is already", relative);
  }

  store::Writer& writer_;
  store::Database& db_ = writer_.db();
  work::Audiences& audiences_;
  LessonIndex& index_;
  permissions::Boundaries& boundaries_;
  tools::Meanings& meanings_;
};

}  // namespace

std::shared_ptr<agent::Tool> make_knowledge_tool(store::Writer& writer, work::Audiences& audiences, LessonIndex& index,
                                                 permissions::Boundaries& boundaries, tools::Meanings& meanings) {
  return std::make_shared<KnowledgeTool>(writer, audiences, index, boundaries, meanings);
}

std::string lessons_text(std::vector<Lesson> lessons) {
  std::string text;
  for (Lesson& lesson : lessons) {
    for (std::string* field :
         {&lesson.text, &lesson.scope, &lesson.counter_example, &lesson.exception, &lesson.source}) {
      *field = excerpt(*field, longest_shown_field);
    }
    text += forms::write_lesson(lesson);
  }
  return text;
}

}  // namespace crewd::knowledge
