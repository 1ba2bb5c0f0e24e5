// Sessions, from sessions.json with its JSON Lines files and from openclaw-agent.sqlite.
#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/agent/imported.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/terminal/output.hpp"

#include "events.hpp"
#include "parts.hpp"
#include "source.hpp"

namespace crewd::importer {
namespace {

constexpr Duration between_progress_lines = 2s;

/// One transcript. A session has several when it has been reset.
struct Window {
  agent::Session session;
  std::string id;
  Events events;
};

/// Its place is completed by the next message that it gets.
agent::Session session_named(std::string_view written, const std::string& owner, const Json& entry,
                             const config::Snapshot& config) {
  const auto key = routing::SessionKey::written(owner, written);
  agent::Session session{.key = key, .agent = key.agent(), .conversation_kind = chat::Kind::direct};
  auto place = key.place();
  if (!place) return session;
  const config::Platform& platform = *key.platform();
  const Json& context = member(member(entry, "delivery"), "context");
  std::string account = text_at(context, "accountId");
  if (account.empty()) account = text_at(entry, "lastAccountId");
  // OpenClaw may name a thread by an id that is no message's. The root's is then where it last delivered.
  const std::string root =
      platform.message_id(context.contains("threadId") ? member(context, "threadId") : member(entry, "lastThreadId"));
  if (!place->thread.empty() && platform.message_id(place->thread).empty() && !root.empty()) {
    place->thread = root;
    session.key = routing::SessionKey::at({}, session.agent, platform, *place);
  }
  session.address = {account.empty() ? config.default_account_on(platform) : platform.account_id(account),
                     place->conversation, place->thread};
  session.conversation_kind = place->is_group ? chat::Kind::group : chat::Kind::channel;
  return session;
}

/// Appends to a session the events of one window that it does not have yet.
class WindowWriter {
 public:
  WindowWriter(Destination& to, store::Transaction& tx, const Window& window) : to_(to), tx_(tx), window_(window) {
    // Appending to what has gone on here would show the model the same thread twice, out of order.
    if (!open(window.session.key)) open(routing::SessionKey(window.session.key).set_aside().text());
  }

  void add(const Json& event, const std::string& id) {
    const std::string& type = text_at(event, "type");
    std::optional<model::Entry> entry = entry_of(event);
    if (const auto position = to_.recorded(Brought::event, ledger_key(id))) {
      messages.present += entry ? 1 : 0;
      resumed_ = true;
      return;
    }
    if (!std::exchange(resumed_, true)) start_context(imported_.lines, "");
    to_.record(tx_, Brought::event, ledger_key(id), std::to_string(imported_.lines));
    changed_ = true;
    at_ = time_of(event).value_or(at_);
    if (entry) append(std::move(*entry));
    if (type != "compaction" && type != "reset") return;
    const auto kept = to_.recorded(Brought::event, ledger_key(text_at(event, "firstKeptEntryId")));
    start_context(std::min(to_integer(kept.value_or("")).value_or(imported_.lines), imported_.lines),
                  mask_secrets(text_at(event, "summary")));
  }

  void finish() {
    if (!changed_ || session_.id == 0 || to_.dry_run()) return;
    agent::save_session(tx_, session_);
    agent::mark_imported(tx_, session_.id, imported_);
  }

  Tally messages;

 private:
  /// False when the session has had turns here.
  bool open(const std::string& key) {
    session_ = agent::find_session(to_.known(), key).value_or(window_.session);
    session_.key = key;
    imported_ = agent::find_imported(to_.known(), session_.id).value_or(agent::Imported{});
    return agent::transcript_length(to_.known(), session_.id) == imported_.lines;
  }

  [[nodiscard]] std::string ledger_key(std::string_view id) const { return fmt::format("{}/{}", window_.id, id); }

  void start_context(std::int64_t from, std::string summary) {
    session_.context_from = from;
    session_.summary = std::move(summary);
  }

  void append(model::Entry entry) {
    ++messages.added;
    if (to_.dry_run()) return;
    if (entry.role == model::Role::user) {
      ++session_.turns;
      imported_.heard_until = std::max(imported_.heard_until, at_);
    }
    if (session_.id == 0) session_.id = agent::save_session(tx_, session_);
    agent::save_line(tx_, session_.id, {.position = imported_.lines++, .at = at_, .entry = std::move(entry)});
  }

  Destination& to_;
  store::Transaction& tx_;
  const Window& window_;
  agent::Session session_;
  agent::Imported imported_;
  Time at_ = tx_.now();
  bool resumed_ = false;  ///< The window's first event has been passed.
  bool changed_ = false;
};

class TranscriptImport {
 public:
  TranscriptImport(const config::Snapshot& config, Destination& to, workbench::Needs& needs)
      : config_(config), to_(to), needs_(needs) {}

  Task<> from_files(fs::path folder, std::string owner) {
    const Json index = read_source_json(folder / "sessions.json", to_);
    if (!index.is_object()) co_return;
    const std::vector<fs::path> files = entries_of(folder);
    for (auto item = index.begin(); item != index.end(); ++item) {
      const std::string& id = text_at(*item, "sessionId");
      // By its name alone, since the state folder may have been moved.
      fs::path file = folder / fs::path(text_at(*item, "sessionFile")).filename();
      if (!fs::is_regular_file(file)) file = file_of(id, folder, files);
      if (id.empty() || file.empty()) {
        to_.report(item.key(), "skipped: its transcript is not in " + folder.string());
        continue;
      }
      const Window window{session_named(item.key(), owner, *item, config_), id, events_in_file(file)};
      co_await bring(window);
    }
  }

  Task<> from_store(fs::path file, std::string owner) {
    SourceStore source(std::move(file), to_);
    std::vector<Window> windows;
    source.each<std::string_view, Json, std::string>(
        "session_nodes", R"(
        SELECT session_key, entry_json, session_id FROM (
          SELECT session_key, entry_json, current_session_id AS session_id, NULL AS began FROM session_nodes
          UNION ALL SELECT session_key, entry_json, session_id, session_windows.rowid
          FROM session_windows JOIN session_nodes USING (session_key) WHERE session_id != current_session_id)
        ORDER BY session_key, began NULLS LAST)",
        {}, [&](auto key, const Json& entry, const std::string& id) {
          windows.push_back({session_named(key, owner, entry, config_), id, events_in_store(source, id)});
        });
    for (const Window& window : windows) co_await bring(window);
  }

  TranscriptTally tally;

 private:
  /// A thread's file may have a suffix after the id.
  static fs::path file_of(const std::string& id, const fs::path& folder, const std::vector<fs::path>& sorted) {
    if (const fs::path plain = folder / (id + ".jsonl"); std::ranges::binary_search(sorted, plain)) return plain;
    const auto next = std::ranges::lower_bound(sorted, folder / (id + "-"));
    const bool fits = next != sorted.end() && next->filename().string().starts_with(id + "-");
    return fits && next->extension() == ".jsonl" ? *next : fs::path();
  }

  /// The first reading reports damage, notes what the calls needed, and finds the branches to leave out.
  std::set<std::string> survey(const Window& window) {
    EventTree tree;
    int count = 0;
    window.events([&](const Result<Json>& event) {
      ++count;
      show_progress();
      if (!event || !event->is_object()) {
        return to_.report(window.session.key, fmt::format("event {} is skipped: {}", count,
                                                          event ? "it is not an object" : event.error().message));
      }
      tree.add(*event);
      for (const Json& block : array_at(member(*event, "message"), "content"))
        needs_.note_call(window.session.agent, text_at(block, "name"), member(block, "arguments"));
    });
    return tree.abandoned();
  }

  Task<> bring(const Window& window) {
    if (!seen_windows_.insert(window.id).second && to_.dry_run()) co_return;
    const std::set<std::string> abandoned = survey(window);
    Tally messages;
    co_await to_.commit([&](store::Transaction& tx) {
      WindowWriter writer(to_, tx, window);
      int count = 0;
      window.events([&](const Result<Json>& event) {
        ++count;
        show_progress();
        if (!event || !event->is_object() || text_at(*event, "type") == "session") return;
        const std::string& id = text_at(*event, "id");
        if (!abandoned.contains(id)) writer.add(*event, id.empty() ? fmt::format("#{}", count) : id);
      });
      writer.finish();
      messages = writer.messages;
    });
    tally.messages.added += messages.added;
    tally.messages.present += messages.present;
    if (messages.added + messages.present > 0) ++(messages.added > 0 ? tally.sessions.added : tally.sessions.present);
  }

  void show_progress() {
    if (system_clock().awake() < next_progress_) return;
    next_progress_ = system_clock().awake() + between_progress_lines;
    terminal::print_aside(
        fmt::format("Reading transcript {}; {} new messages so far\n", seen_windows_.size(), tally.messages.added),
        terminal::Style::faint);
  }

  const config::Snapshot& config_;
  Destination& to_;
  workbench::Needs& needs_;
  std::set<std::string> seen_windows_;
  Duration next_progress_ = system_clock().awake() + between_progress_lines;
};

}  // namespace

Task<TranscriptTally> import_transcripts(const config::Snapshot& config, Destination& to, workbench::Needs& needs) {
  TranscriptImport transcripts(config, to, needs);
  std::map<fs::path, std::string> stores;
  for (const config::Agent& agent : config.agents) stores.emplace(agent.agent_dir, agent.id);
  for (const fs::path& folder : entries_of(config.paths.state / "agents")) {
    stores.emplace(folder / "agent", folder.filename());
    co_await transcripts.from_files(folder / "sessions", folder.filename());
  }
  for (const auto& [folder, owner] : stores) co_await transcripts.from_store(folder / "openclaw-agent.sqlite", owner);
  co_return transcripts.tally;
}

}  // namespace crewd::importer
