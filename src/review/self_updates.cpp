#include "self_updates.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/review/role_links.hpp"

#include "explanation.hpp"
#include "review_records.hpp"

namespace crewd::review {
namespace {

constexpr const char* watch_timer = "review.watch";
constexpr Duration between_looks = 15s;
constexpr std::size_t longest_reason = 1000;

/// Empty when the session has no watch; else whether something may be writing under it.
std::optional<bool> watch_of(store::Database& db, std::string_view session) {
  return db.first<bool>("SELECT calls > 0 OR lingers FROM crew_watches WHERE session = ?", {session});
}

/// Calls `found(folder, file, known, current)` for each file that is not as it was last known, and remembers it.
template <class Found>
void each_difference(store::Transaction& tx, const agent::Turn& turn, Found found) {
  if (turn.agent() == nullptr) return;
  for (const RoleFolder& folder : role_folders(turn.config->paths, *turn.agent())) {
    const FolderContents known = known_files(tx.db(), folder.root);
    const FolderContents current =
        read_role_files(folder, known, link_check_for(tx.db(), folder.root, turn.config->paths));
    const auto compare = [&](const std::string& file) {
      if (content_in(known, file) == content_in(current, file)) return;
      found(folder, file, content_in(known, file), content_in(current, file));
      remember_file(tx, folder.root, file, content_in(current, file));
    };
    for (const auto& [file, content] : current) compare(file);
    for (const auto& [file, content] : known) {
      if (!current.contains(file)) compare(file);
    }
  }
}

}  // namespace

SelfUpdates::SelfUpdates(const config::Live& config, const queue::Inbox& inbox, const agent::Toolbox& tools,
                         queue::Timers& timers, permissions::Audit& audit, Oversight::RunsCommands runs_commands,
                         Done done)
    : config_(config),
      inbox_(inbox),
      tools_(tools),
      timers_(timers),
      audit_(audit),
      runs_commands_(std::move(runs_commands)),
      done_(std::move(done)) {
  timers.on(watch_timer, [this](store::Transaction& tx, const queue::Timer& timer) { look_again(tx, timer.key); });
  // An approved call runs at the start of a turn, outside its journal of calls.
  audit.on_recorded([this](store::Transaction& tx, const agent::Turn& turn, const permissions::Action& action) {
    if (action.level == 3 && tools_.changes_files(action.tool)) open_watch(tx, turn, 0, true);
  });
}

void SelfUpdates::open_watch(store::Transaction& tx, const agent::Turn& turn, std::int64_t calls, bool lingers) {
  const bool watched = tx.db().integer("SELECT 1 FROM crew_watches WHERE agent = ? AND (calls > 0 OR lingers)",
                                       {turn.session.agent}) != 0;
  record_role_links(tx, *turn.config);
  if (!watched) each_difference(tx, turn, [](const auto&...) {});
  tx.run(R"(INSERT INTO crew_watches VALUES (?, ?, ?, ?)
            ON CONFLICT DO UPDATE SET calls = calls + excluded.calls, lingers = lingers OR excluded.lingers)",
         {turn.session.key, turn.session.agent, calls, lingers});
}

void SelfUpdates::after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) {
  const auto writers =
      std::ranges::count_if(step.calls, [&](const model::ToolCall& call) { return tools_.changes_files(call.name); });
  if (writers > 0) open_watch(tx, turn, writers, false);
}

void SelfUpdates::after_tool(store::Transaction& tx, const agent::Turn& turn, const model::ToolCall& call,
                             const model::Entry& /*result*/) {
  const auto writing = watch_of(tx.db(), turn.session.key);
  if (writing.value_or(false) && tools_.changes_files(call.name)) {
    // Asked first: a command that ends between the two steps must not write unseen.
    const bool lingers = runs_commands_(turn.session.agent);
    record_changes(tx, turn, text_at(parse_json_or_null(call.arguments), "reason"));
    tx.run("UPDATE crew_watches SET calls = max(calls - 1, 0), lingers = ? WHERE session = ?",
           {lingers, turn.session.key});
  }
  // A closeout in the next call opens the review before the turn ends.
  if (writing) explain_changes(tx, turn, "");
}

agent::Outcome SelfUpdates::review(store::Transaction& tx, const agent::Turn& turn, agent::Outcome outcome) {
  if (watch_of(tx.db(), turn.session.key).value_or(false)) record_changes(tx, turn, "");
  explain_changes(tx, turn, outcome.ending == queue::Ending::answered ? outcome.text : "");
  return outcome;
}

void SelfUpdates::conclude(store::Transaction& tx, const agent::Turn& turn) {
  const std::string& session = turn.session.key;
  const auto writing = watch_of(tx.db(), session);
  if (!writing) return;
  done_(tx, turn);
  if (*writing && runs_commands_(turn.session.agent)) {
    tx.run("UPDATE crew_watches SET calls = 0, lingers = 1 WHERE session = ?", {session});
    timers_.set(tx, {.kind = watch_timer, .key = session, .due = tx.now() + between_looks});
  } else {
    tx.run("DELETE FROM crew_watches WHERE session = ?", {session});
  }
}

/// A background command has outlived its turn, so there is none to record its edits under.
void SelfUpdates::look_again(store::Transaction& tx, const std::string& session_key) {
  const auto session = agent::find_session(tx.db(), session_key);
  if (!session || inbox_.has_open(session_key) || !watch_of(tx.db(), session_key)) return;
  queue::Item between_turns;
  between_turns.reply_to = session->address;
  between_turns.added_at = tx.now();
  const agent::Turn turn{config_.get(), *session, {between_turns}};
  record_changes(tx, turn, "");
  conclude(tx, turn);
}

void SelfUpdates::record_changes(store::Transaction& tx, const agent::Turn& turn, std::string_view reason) {
  record_role_links(tx, *turn.config);
  std::vector<RoleChange> earlier = changes_of_turn(tx.db(), turn.session.key, turn.key());
  each_difference(
      tx, turn, [&](const RoleFolder& folder, const std::string& file, FileContent known, FileContent current) {
        record(tx, turn,
               {.at = tx.now(),
                .agent = turn.session.agent,
                .session = turn.session.key,
                .turn = turn.key(),
                .root = folder.root,
                .file = file,
                .before = std::move(known),
                .after = std::move(current),
                .reason = trim(reason).empty() ? implied_reason(tx.db(), turn) : abridge(reason, longest_reason)},
               scrutiny_of(folder, file), earlier);
      });
}

void SelfUpdates::record(store::Transaction& tx, const agent::Turn& turn, RoleChange change, Scrutiny scrutiny,
                         std::span<RoleChange> earlier_in_turn) {
  for (RoleChange& earlier : earlier_in_turn) {
    const bool continued = earlier.file == change.file && earlier.root == change.root && earlier.after == change.before;
    if (!continued || earlier.review != 0 || !earlier.in_force()) continue;
    earlier.after = std::move(change.after);
    return earlier.before == earlier.after ? delete_change(tx, earlier.id) : write_change(tx, earlier);
  }
  change.state = scrutiny == Scrutiny::review ? ChangeState::in_review : ChangeState::recorded;
  write_change(tx, change);
  if (scrutiny == Scrutiny::none) return;
  audit_.record(tx, turn,
                {.key = fmt::format("change:{}", change.id),
                 .tool = "self-update",
                 .detail = fmt::format("edited {} (change {})", (change.root / change.file).string(), change.id),
                 .authority = "its own role files"});
}

}  // namespace crewd::review
