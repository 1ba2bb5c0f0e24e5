// memory_search and memory_get
#include "crewd/tools/memory.hpp"

#include <algorithm>
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/store/search.hpp"
#include "crewd/tools/meanings.hpp"

#include "index.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t max_memory_page = 30'000;

class MemoryTool : public agent::Tool {
 public:
  explicit MemoryTool(model::ToolSpec spec) : spec_(std::move(spec)) {}
  [[nodiscard]] const model::ToolSpec& spec() const final { return spec_; }
  [[nodiscard]] bool offered(const agent::Turn& turn) const final {
    return turn.visitor.empty() && memory_is_open(turn.session);
  }
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const final { return true; }

 private:
  model::ToolSpec spec_;
};

class MemorySearch final : public MemoryTool {
 public:
  MemorySearch(store::Writer& writer, Meanings* meanings)
      : MemoryTool(
            {"memory_search", "Search your MEMORY.md and memory/*.md. Use it before answering about earlier work.",
             R"({"type":"object","properties":{"query":{"type":"string"},"maxResults":{"type":"integer"}},"required":["query"]})"}),
        writer_(writer),
        meanings_(meanings) {}

  Task<agent::ToolResult> run(const agent::Call& call) override {
    const config::Agent& agent = *call.turn.agent();
    const auto terms = store::search_terms(text_at(call.arguments, "query"));
    if (terms.empty()) co_return agent::ToolResult::error("memory_search needs a query with at least one word.");
    const config::MemorySearch& settings = call.turn.config->senses->search_of(agent.id);
    if (const Result<> updated = co_await update(agent, settings.extra); !updated)
      co_return agent::ToolResult::error(updated.error().message);

    const auto limit = std::clamp<std::int64_t>(integer_at(call.arguments, "maxResults", settings.results), 1, 30);
    Meanings::Found meant;
    if (meanings_ != nullptr)
      meant =
          co_await meanings_->search(call.turn, settings, memory_corpus(agent.id), text_at(call.arguments, "query"));
    std::vector<std::string> found;
    for (const auto& [path, passage] :
         recall(writer_.db(), agent.id, terms, meant.nearest, static_cast<std::size_t>(limit)))
      found.push_back(fmt::format("{}, lines {}-{}:\n{}", path, passage.first_line, passage.last_line, passage.text));
    if (found.empty()) found.emplace_back("Nothing in memory has these words.");
    if (!meant.caveat.empty()) found.push_back(meant.caveat);
    for (const std::string& trouble : unindexed_notes(writer_.db(), agent.id))
      found.push_back("Not searched: " + trouble);
    co_return agent::ToolResult{join(found, "\n\n")};
  }

 private:
  /// One at a time for each agent, since a long note takes several commits.
  Task<Result<>> update(const config::Agent& agent, Extras extras) {
    while (!updating_.insert(agent.id).second) co_await updated_.wait();
    const Finally release([&] {
      updating_.erase(agent.id);
      updated_.notify();
    });
    co_return co_await update_memory_index(writer_, agent.id, agent.workspace, extras);
  }

  store::Writer& writer_;
  Meanings* meanings_;
  std::set<std::string> updating_;
  Signal updated_;
};

std::string note_page(std::string_view text, std::int64_t from, std::int64_t count) {
  const std::vector<std::string_view> all = lines(text);
  if (from > std::ssize(all)) return fmt::format("The file has {} lines.", all.size());
  std::string page;
  auto line = all.begin() + (from - 1);
  for (; line != all.end() && count-- > 0 && page.size() < max_memory_page; ++line)
    page += abridge(*line, max_memory_page) + '\n';
  return line == all.end() ? page
                           : page + fmt::format("[There is more: call again with from={}.]", line - all.begin() + 1);
}

class MemoryGet final : public MemoryTool {
 public:
  MemoryGet()
      : MemoryTool(
            {"memory_get", "Read lines of a memory file.",
             R"({"type":"object","properties":{"path":{"type":"string"},"from":{"type":"integer"},"lines":{"type":"integer"}},"required":["path"]})"}) {
  }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    const fs::path& workspace = call.turn.agent()->workspace;
    const fs::path path = trim(text_at(call.arguments, "path"));
    if (path.empty()) co_return agent::ToolResult::error("memory_get needs a path, such as MEMORY.md.");
    const std::int64_t from = std::max<std::int64_t>(1, integer_at(call.arguments, "from"));
    const std::int64_t count = integer_at(call.arguments, "lines");
    Result<std::string> page;
    co_await offload([&] {
      page = read_note(workspace, path, call.turn.config->senses->search_of(call.turn.session.agent).extra);
      if (page) page = note_page(*page, from, count > 0 ? count : INT64_MAX);
    });
    co_return agent::ToolResult::of(std::move(page));
  }
};

}  // namespace

bool memory_is_open(const agent::Session& session) {
  return session.at_home || (session.conversation_kind == chat::Kind::channel && !session.is_subagent());
}

std::shared_ptr<agent::Tool> make_memory_search(store::Writer& writer, Meanings* meanings) {
  return std::make_shared<MemorySearch>(writer, meanings);
}

std::shared_ptr<agent::Tool> make_memory_get() { return std::make_shared<MemoryGet>(); }

void guard_memory(const agent::Turn& turn, permissions::Boundary& boundary) {
  if (memory_is_open(turn.session)) return;
  boundary.hide_file(boundary.workspace() / "MEMORY.md");
  boundary.hide(boundary.workspace() / "memory");
}

}  // namespace crewd::tools
