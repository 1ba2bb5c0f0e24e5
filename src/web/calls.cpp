#include "calls.hpp"

#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/net/digest.hpp"

namespace crewd::web {
namespace {

constexpr std::string_view call_key_prefix = "http:";
constexpr std::size_t call_id_digits = 24;
constexpr std::int64_t most_open_calls = 1000;
constexpr Duration calls_kept = 24h;
constexpr Duration between_looks = 2s;

std::string wake_key_of(std::string_view id) { return fmt::format("{}{}", call_key_prefix, id); }

/// Empty for a turn that is no call.
std::string call_of(const agent::Turn& turn) {
  return turn.first().kind == queue::WakeKind::http ? turn.first().key.substr(call_key_prefix.size()) : "";
}

/// The body, and the headers that say where it goes.
std::string fingerprint_of(const net::ServerRequest& request) {
  std::map<std::string, std::string> steering;
  for (const auto& [name, value] : request.headers) {
    const std::string lowered = lower(name);
    const bool is_ours = lowered.starts_with("x-crewd-") || lowered.starts_with("x-openclaw-");
    if (is_ours && lowered != "x-openclaw-token") steering[lowered] = value;
  }
  std::string all = net::sha256(request.body);
  for (const auto& [name, value] : steering) all += fmt::format("\n{}:{}", name, value);
  return net::sha256(all);
}

Result<CallRecord, Refusal> verdict_on(CallRecord call) {
  using enum queue::Ending;
  if (call.ending == answered || call.ending == silent || call.ending == waiting) return call;
  return std::unexpected(Refusal{call.ending == timed_out ? 504 : 502, std::move(call.text)});
}

}  // namespace

class Calls::Preview final : public chat::Activity {
 public:
  Preview(Calls& calls, std::string id) : calls_(calls), id_(std::move(id)) {}

  void preview(std::string markdown) override {
    const auto found = calls_.audiences_.find(id_);
    if (found == calls_.audiences_.end()) return;
    found->second.text = std::move(markdown);
    found->second.changed.notify();
  }
  [[nodiscard]] bool previews() const override {
    // A caller who streams may not have begun to wait yet.
    const auto found = calls_.audiences_.find(id_);
    return found == calls_.audiences_.end() || found->second.streams;
  }
  [[nodiscard]] bool end_preview() override { return false; }

 private:
  Calls& calls_;
  std::string id_;
};

BOOST_DESCRIBE_STRUCT(CallRecord, (), (id, at, note, ending, text, usage))

store::Schema Calls::schema() {
  return {"web.calls", {R"(
    CREATE TABLE http_calls (
      id TEXT NOT NULL UNIQUE, repeat_key TEXT UNIQUE, fingerprint TEXT NOT NULL, at INTEGER NOT NULL,
      ending INTEGER NOT NULL DEFAULT 0, ended_at INTEGER, input INTEGER NOT NULL DEFAULT 0,
      output INTEGER NOT NULL DEFAULT 0, cache_read INTEGER NOT NULL DEFAULT 0, cache_write INTEGER NOT NULL DEFAULT 0,
      note TEXT NOT NULL, text TEXT);
    CREATE INDEX http_calls_by_end ON http_calls (ended_at);
  )"}};
}

Task<Result<CallRecord, Refusal>> Calls::submit(const net::ServerRequest& request, Start start) {
  const std::string_view given = net::header(request.headers, "Idempotency-Key");
  const std::string repeat_key = given.empty() ? "" : net::sha256(fmt::format("{}\n{}", request.path, given));
  const std::string fingerprint = given.empty() ? "" : fingerprint_of(request);
  Result<CallRecord, Refusal> call;
  const auto stored = co_await writer_.try_commit([&](store::Transaction& tx) {
    tx.attempt([&] { return (call = admit(tx, repeat_key, fingerprint, start)).has_value(); });
  });
  if (!stored) co_return std::unexpected(Refusal{503, stored.error().message});
  co_return call;
}

Result<CallRecord, Refusal> Calls::admit(store::Transaction& tx, const std::string& repeat_key,
                                         const std::string& fingerprint, const Start& start) {
  store::Database& db = tx.db();
  if (const std::string id = db.text("SELECT id FROM http_calls WHERE repeat_key = ?", {repeat_key}); !id.empty()) {
    if (db.text("SELECT fingerprint FROM http_calls WHERE id = ?", {id}) == fingerprint) return find(id);
    return std::unexpected(Refusal{422, "This Idempotency-Key was used for a different request. Send a new one."});
  }
  if (db.integer("SELECT count(*) FROM http_calls WHERE ended_at IS NULL") >= most_open_calls) {
    return std::unexpected(Refusal{429, fmt::format("{} calls are waiting already. Try later.", most_open_calls)});
  }
  // Each call clears away more than it adds, so that nothing has to run while there are none.
  tx.run("DELETE FROM http_calls WHERE rowid IN (SELECT rowid FROM http_calls WHERE ended_at < ? LIMIT 8)",
         {tx.now() - calls_kept});
  CallRecord call{.id = random_id(call_id_digits), .at = tx.now()};
  auto note = start(tx, call.id);
  if (!note) return std::unexpected(Refusal{400, note.error().message});
  call.note = std::move(*note);
  tx.run("INSERT INTO http_calls (id, repeat_key, fingerprint, at, note) VALUES (?, nullif(?, ''), ?, ?, ?)",
         {call.id, repeat_key, fingerprint, call.at, call.note});
  return call;
}

Result<> Calls::wake(store::Transaction& tx, const std::string& id, queue::Wake wake) {
  wake.key = wake_key_of(id);
  wake.kind = queue::WakeKind::http;
  CREWD_TRY(inbox_.add(tx, wake));
  return {};
}

void Calls::conclude(store::Transaction& tx, const std::string& id, queue::Ending ending, std::string_view text) {
  tx.run("UPDATE http_calls SET ending = ?, ended_at = ?, text = ? WHERE id = ?", {ending, tx.now(), text, id});
  tx.after_commit([this, id] {
    const auto found = audiences_.find(id);
    if (found == audiences_.end()) return;
    found->second.ended = true;
    found->second.changed.notify();
  });
}

CallRecord Calls::find(const std::string& id) const {
  return writer_.db()
      .first<CallRecord>("SELECT * FROM http_calls WHERE id = ?", {id})
      .value_or(CallRecord{.ending = queue::Ending::failed, .text = "The answer is no longer kept."});
}

bool Calls::is_paused(const std::string& id) const {
  const auto item = inbox_.find(wake_key_of(id));
  return item && runner_.is_paused(item->session);
}

Task<Result<CallRecord, Refusal>> Calls::answer(std::string id, Onlooker onlooker) {
  if (CallRecord call = find(id); call.ending != queue::Ending::open) co_return verdict_on(std::move(call));
  Audience& audience = audiences_[id];
  ++audience.size;
  if (onlooker) audience.streams = true;
  const Finally leave([&] {
    if (--audience.size == 0) audiences_.erase(id);
  });

  const Duration began = clock_.awake();
  for (std::string shown; !audience.ended;) {
    const bool changed =
        (onlooker && shown != audience.text) || co_await audience.changed.wait_for(clock_, between_looks);
    if (audience.ended) break;
    if (!changed && is_paused(id)) {
      co_return std::unexpected(
          Refusal{429, "A budget in crewd.json is used up. The call is kept, and runs once there is room again."});
    }
    if (onlooker) shown = audience.text;
    if (onlooker ? !co_await onlooker(shown) : clock_.awake() - began > longest_silent_wait) {
      co_return std::unexpected(
          Refusal{504, "The agent is still working. Stream the reply, or repeat the call with its Idempotency-Key."});
    }
  }
  co_return verdict_on(find(id));
}

std::unique_ptr<chat::Activity> Calls::watch(const agent::Turn& turn) {
  return std::make_unique<Preview>(*this, call_of(turn));
}

void Calls::after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) {
  const std::string id = call_of(turn);
  if (id.empty()) return;
  for (const agent::ModelCall& spent : step.spent) {
    tx.run(R"(UPDATE http_calls SET input = input + ?, output = output + ?, cache_read = cache_read + ?,
                                  cache_write = cache_write + ? WHERE id = ?)",
           {spent.usage.input, spent.usage.output, spent.usage.cache_read, spent.usage.cache_write, id});
  }
}

void Calls::finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) {
  const std::string id = call_of(turn);
  if (id.empty()) return;
  conclude(tx, id, outcome.ending,
           outcome.ending == queue::Ending::waiting
               ? "This is waiting for an owner's approval or for a colleague. The work goes on when that arrives."
               : chat::visible_text(outcome.text));
}

}  // namespace crewd::web
