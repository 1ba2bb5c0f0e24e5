// Its database.
#include <set>
#include <thread>

#include "crewd/base/secrets.hpp"
#include "crewd/base/stamp.hpp"

#include "installation.hpp"

namespace crewd::importer::moss {
namespace {

using Text = std::string;

/// Its times are local, with no zone.
std::string millis(std::string_view column) {
  return fmt::format("CAST(round((julianday({}, 'utc') - 2440587.5) * 86400000) AS INTEGER)", column);
}

/// An id becomes part of a folder's name and of a URL.
bool is_id(std::string_view id) {
  const auto fits = [](unsigned char each) { return std::isalnum(each) != 0 || each == '-' || each == '_'; };
  return !id.empty() && id.size() <= 64 && std::ranges::all_of(id, fits);
}

/// OpenMOSS checks neither a sub-task's type nor its priority, and old logs have other actions.
template <class Enum>
Enum named_or(std::string_view word, Enum otherwise) {
  return board::named<Enum>("", word).value_or(otherwise);
}

class RecordReader {
 public:
  RecordReader(store::Database& db, const Installation& from, Warnings& warnings)
      : db_(db), from_(from), warnings_(warnings) {}

  board::Arrivals read() && {
    read_agents();
    read_tasks();
    read_sub_tasks();
    read_reviews();
    read_points();
    read_logs();
    read_rules();
    for (const auto& [what, count] : left_out_) warnings_.push_back(fmt::format("Left out: {} of {}", count, what));
    return std::move(found_);
  }

 private:
  /// Oldest first. `take` gets the id, the time of creation and then `columns`, and may refuse the row.
  template <class... Columns>
  void each(std::string_view table, std::string_view columns, const auto& take) {
    auto rows = db_.query(
        fmt::format("SELECT id, {}, {} FROM {} ORDER BY created_at, rowid", millis("created_at"), columns, table));
    while (auto row = rows.next<std::tuple<Text, Time, Columns...>>()) {
      std::apply([](auto&, auto&... value) { (mask(value), ...); }, *row);
      const Result<> taken = is_id(std::get<0>(*row)) ? std::apply(take, std::move(*row)) : fail("the id is not one.");
      if (!taken) ++left_out_[fmt::format("the rows of {}, because {}", table, taken.error().message)];
    }
  }

  static void mask(Text& text) { text = mask_secrets(std::move(text)); }
  static void mask(const auto& /*other*/) {}

  Result<> has(std::string_view what, const Text& id) const {
    if (ids_.contains({what, id})) return {};
    return fail("their {} is missing.", what);
  }

  void read_agents() {
    // Agents paste their keys into logs, which every member can read.
    std::map<Text, Text> keys;
    for (auto& [id, key] : db_.all<std::pair<Text, Text>>("SELECT id, api_key FROM agent")) {
      remember_secret(key);
      keys[id] = board::digest_of_key(key.empty() ? random_id(32) : key);
    }
    each<Text, Text, Text, Text, std::int64_t>(
        "agent",
        "name, role, description, status, "
        "total_score - (SELECT total(score_delta) FROM reward_log WHERE agent_id = agent.id)",
        [&](Text id, Time at, Text name, const Text& role, Text about, const Text& status, auto start) -> Result<> {
          CREWD_TRY(const auto& known, board::named<board::Role>("role", role));
          const bool disabled = status == "disabled" || status == "offline";
          ids_.emplace("agent", id);
          found_.members.push_back({{.id = id,
                                     .name = std::move(name),
                                     .role = known,
                                     .description = std::move(about),
                                     .standing = disabled ? board::Standing::disabled : board::Standing::active,
                                     .outside = true,
                                     .score = start,
                                     .created_at = at},
                                    keys[id]});
          return {};
        });
  }

  void read_tasks() {
    each<Text, Text, Text, Text, Time>(
        "task", "name, description, type, status, " + millis("updated_at"),
        [&](Text id, Time at, Text name, Text about, const Text& type, const Text& status, Time changed) -> Result<> {
          CREWD_TRY(const auto& known, board::named<board::TaskStatus>("status", status));
          const board::Type kind = named_or(type, board::Type::once);
          ids_.emplace("task", id);
          found_.tasks.push_back({.id = std::move(id),
                                  .name = std::move(name),
                                  .description = std::move(about),
                                  .type = kind,
                                  .status = known,
                                  .round_started_at = at,
                                  .by_planner = kind == board::Type::recurring,
                                  .created_at = at,
                                  .updated_at = changed});
          return {};
        });
    each<Text, Text, Text>(
        "module", "task_id, name, description",
        [&](Text id, Time /*at*/, Text task, Text name, Text about) -> Result<> {
          CREWD_TRY(has("task", task));
          found_.modules.push_back({std::move(id), std::move(task), std::move(name), std::move(about)});
          return {};
        });
  }

  void read_sub_tasks() {
    each<Text, Text, Text, Text, Text, Text, Text, Text, Text, Text, Text, int, Time, std::optional<Time>>(
        "sub_task",
        fmt::format("task_id, module_id, name, description, deliverable, acceptance, type, priority, status, "
                    "assigned_agent, current_session_id, rework_count, {}, {}",
                    millis("updated_at"), millis("completed_at")),
        [&](Text id, Time at, Text task, Text module, Text name, Text about, Text deliverable, Text acceptance,
            const Text& type, const Text& priority, const Text& status, const Text& agent, Text session, int reworks,
            Time changed, std::optional<Time> completed) -> Result<> {
          CREWD_TRY(has("task", task));
          CREWD_TRY(const auto& known, board::named<board::Status>("status", status));
          const bool assigned = has("agent", agent).has_value();
          ids_.emplace("sub-task", id);
          found_.sub_tasks.push_back({.id = std::move(id),
                                      .task = std::move(task),
                                      .module = std::move(module),
                                      .name = std::move(name),
                                      .description = std::move(about),
                                      .deliverable = std::move(deliverable),
                                      .acceptance = std::move(acceptance),
                                      .type = named_or(type, board::Type::once),
                                      .priority = named_or(priority, board::Priority::medium),
                                      .status = known,
                                      .assignee = assigned ? agent : "",
                                      .chosen = assigned,
                                      .session = std::move(session),
                                      .rework_count = reworks,
                                      .created_at = at,
                                      .updated_at = changed,
                                      .completed_at = completed});
          return {};
        });
  }

  void read_reviews() {
    each<Text, Text, int, Text, int, Text, Text, Text>(
        "review_record", "sub_task_id, reviewer_agent, round, result, score, issues, comment, rework_agent",
        [&](Text id, Time at, Text sub, Text reviewer, int round, const Text& result, int score, Text issues,
            Text comment, Text rework_agent) -> Result<> {
          CREWD_TRY(has("sub-task", sub));
          CREWD_TRY(const auto& verdict, board::named<board::Verdict>("result", result));
          found_.reviews.push_back({std::move(id), std::move(sub), std::move(reviewer), round, verdict, score,
                                    std::move(issues), std::move(comment), std::move(rework_agent), at});
          return {};
        });
  }

  void read_points() {
    each<Text, Text, Text, std::int64_t>(
        "reward_log", "agent_id, sub_task_id, reason, score_delta",
        [&](Text id, Time at, Text agent, Text sub, Text reason, std::int64_t delta) -> Result<> {
          CREWD_TRY(has("agent", agent));
          found_.rewards.push_back({std::move(id), std::move(agent), std::move(sub), std::move(reason), delta, at});
          return {};
        });
  }

  void read_logs() {
    each<Text, Text, Text, Text, Text>(
        "activity_log", "agent_id, sub_task_id, action, summary, session_id",
        [&](Text id, Time at, Text agent, Text sub, const Text& action, Text summary, Text session) -> Result<> {
          const auto known = board::named<board::LogAction>("action", action);
          found_.logs.push_back(
              {std::move(id), std::move(agent), std::move(sub), known.value_or(board::LogAction::coding),
               known ? std::move(summary) : fmt::format("{}: {}", action, summary), std::move(session), at});
          return {};
        });
  }

  /// The board has one text for each scope. Variables get OpenMOSS's values, so agents read what they did before.
  void read_rules() {
    std::map<Text, std::vector<Text>> by_scope;
    each<Text, Text, Text, Text>(
        "rule", "scope, task_id, sub_task_id, content",
        [&](const Text& /*id*/, Time /*at*/, const Text& scope, const Text& task, const Text& sub,
            Text content) -> Result<> {
          if (scope != "global") {
            CREWD_TRY(scope == "task" ? has("task", task) : has("sub-task", sub));
          }
          if (!from_.workspace.empty()) content = replace_all(content, "{{workspace_root}}", from_.workspace);
          if (!from_.project.empty()) content = replace_all(content, "{{project_name}}", from_.project);
          by_scope[scope == "global" ? "" : scope == "task" ? task : sub].push_back(std::move(content));
          return {};
        });
    for (const auto& [id, texts] : by_scope) found_.rules.push_back({id, join(texts, "\n\n---\n\n")});
  }

  store::Database& db_;
  const Installation& from_;
  Warnings& warnings_;
  board::Arrivals found_;
  std::set<std::pair<std::string_view, Text>> ids_;
  std::map<Text, int> left_out_;
};

bool is_being_written(const fs::path& database) {
  std::error_code absent;
  return fs::file_size(database.native() + "-journal", absent) > 0 && !absent;
}

Result<board::Arrivals> read_once(const Installation& from, Warnings& warnings) {
  CREWD_TRY(const auto& db, store::Database::open_foreign(from.database));
  try {
    return RecordReader(*db, from, warnings).read();
  } catch (const store::Failure& failure) {
    return fail("{} cannot be read as an OpenMOSS database: {}", from.database.string(), failure.what());
  }
}

}  // namespace

// No lock is taken, which would make OpenMOSS's own writes fail. So a reading counts only if none came between.
Result<board::Arrivals> read_records(const Installation& from, Warnings& warnings) {
  constexpr int most_readings = 5;
  for (int reading = 0; reading < most_readings; ++reading) {
    if (reading > 0) std::this_thread::sleep_for(200ms);
    const std::string before = stamp_of(from.database);
    if (is_being_written(from.database)) continue;
    Warnings said;
    auto records = read_once(from, said);
    if (stamp_of(from.database) != before || is_being_written(from.database)) continue;
    if (!records) return records;
    warnings.insert(warnings.end(), said.begin(), said.end());
    fit_to_board(*records, warnings);
    if (!from.workspace.empty()) find_folders(*records, from.folder / from.workspace / "tasks");
    return records;
  }
  return fail("{} is being written. Stop OpenMOSS and repeat; if it has crashed, start it once first.",
              from.database.string());
}

}  // namespace crewd::importer::moss
