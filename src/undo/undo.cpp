#include "crewd/undo/undo.hpp"

#include "crewd/base/json_codec.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/phrases/undo.hpp"
#include "crewd/work/language.hpp"
#include "crewd/work/work.hpp"

#include "history.hpp"
#include "requests.hpp"
#include "wording.hpp"

namespace crewd::undo {
namespace {

constexpr const char* sweep_timer = "undo.sweep";
constexpr Duration between_sweeps = 24h;
/// Set while a chat's request is served, so that a restart cannot leave it unanswered.
constexpr const char* request_timer = "undo.request";
constexpr Duration between_request_checks = 5s;

std::string id_of(const agent::Turn& turn) { return fingerprint(turn.key()).substr(0, 8); }

}  // namespace

struct Undo::Parts final : Needs, agent::TurnObserver, permissions::ChangeWatcher {
  explicit Parts(const Needs& needs) : Needs(needs) {}

  Task<> before_change(const agent::Turn& turn, const permissions::Boundary& boundary,
                       std::vector<fs::path> folders) override {
    const Author author{.id = id_of(turn),
                        .agent = turn.session.agent,
                        .session = turn.session.key,
                        .thread = work::task_at(turn.reply_to(), turn.session.key),
                        .task = turn.task,
                        .at = clock.now()};
    if (!std::exchange(sweeps, true))
      scope.spawn("planning a sweep", timers.ensure_within(sweep_timer, between_sweeps, between_sweeps));
    std::erase(folders, boundary.locate((permissions::private_files_of(turn) / "attachments").native()).value_or(""));
    for (const fs::path& folder : folders) {
      const Result<> saved = co_await recorder.begin(author, watched_in(boundary, folder));
      if (saved) {
        warned.erase(folder);
      } else if (warned.insert(folder).second) {
        co_await warn(turn, phrases::cannot_restore(some_of({folder}, chat::Language::english), saved.error().message));
      }
    }
  }

  void after_change(const agent::Turn& turn) override {
    if (!runs_commands(turn.session.agent)) recorder.pause(id_of(turn));
  }

  Task<std::string> caveat(const permissions::Boundary& boundary, fs::path folder) override {
    const Store store = Store::of(recorder.home(), folder);
    Result<std::vector<std::string>> paths;
    co_await recorder.with_store(
        store, [&](const auto& /*stop*/) { paths = left_out_of(store, watched_in(boundary, folder)); });
    if (!paths) co_return "!undo cannot restore it: " + paths.error().message;
    co_return paths->empty() ? ""
                             : "!undo cannot restore what is too large or ignored by git: " +
                                   replace_all(some_of(*paths, chat::Language::english), "`", "");
  }

  Task<> prepare(const agent::Turn& turn, const queue::Item& /*wake*/, model::Entry& input) override {
    if (const auto news = undone.extract(turn.session.key))
      input.text +=
          fmt::format("\n[An owner has undone changes to files. Do not redo them unasked.\n{}]", news.mapped());
    co_return;
  }

  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& /*outcome*/) override {
    if (sweeps) tx.after_commit([this, id = id_of(turn)] { recorder.end(id); });
  }

  Task<> warn(const agent::Turn& turn, std::string text) {
    log::warn("{}", text);
    if (turn.reply_to().conversation.empty() || turn.first().quiet) co_return;
    co_await writer.commit([&](store::Transaction& tx) {
      post(tx, "undo:" + random_id(), turn.reply_to(),
           phrases::retell(work::language_of(tx.db(), turn.first().work), text));
    });
  }

  void post(store::Transaction& tx, std::string key, const chat::Address& to, std::string text) {
    outbox.add(tx, {.key = std::move(key), .to = to, .text = std::move(text), .notice = true});
  }

  Task<Result<std::string>> serve(Request request, std::string asked_in = {}) {
    // Two bare requests at once must undo two turns.
    while (serving) co_await served.wait();
    serving = true;
    const Finally done([this] {
      serving = false;
      served.notify();
    });
    CREWD_CO_TRY(const auto& answered, co_await answer(recorder, std::move(request), config.get(), clock.now()));
    if (answered.session.empty()) co_return answered.text;
    // The agent of the person's thread may have delegated that turn, and believes that its work stands.
    for (const std::string& session : std::set{answered.session, asked_in}) {
      if (!session.empty()) undone[session] += answered.text + "\n";
    }
    co_return answered.text;
  }

  std::string on_command(store::Transaction& tx, const intake::Invocation& asked) {
    if (!asked.wake.from_owner) return phrases::only_owner_undoes(asked.language);
    Result<Request> request = read_request(asked.argument);
    if (!request) return request.error().message;
    const chat::Address& to = asked.wake.reply_to;
    request->language = asked.language;
    request->thread = work::task_at(to, asked.wake.session);
    const queue::Timer timer{.kind = request_timer,
                             .key = "undo:" + random_id(),
                             .due = tx.now() + between_request_checks,
                             .data = to_text(encode(std::vector{to.account, to.conversation, to.thread}))};
    timers.set(tx, timer);
    tx.after_commit([this, key = timer.key, to, request = *request, session = asked.wake.session] {
      under_way.insert(key);
      scope.spawn("undo", serve_chat(key, to, request, session));
    });
    return {};
  }

  Task<> serve_chat(std::string key, chat::Address to, Request request, std::string session) {
    const Finally end([&] { under_way.erase(key); });
    const Result<std::string> text = co_await serve(std::move(request), std::move(session));
    co_await writer.commit([&](store::Transaction& tx) {
      timers.cancel(tx, request_timer, key);
      post(tx, key, to, text ? *text : text.error().message);
    });
  }

  void check_request(store::Transaction& tx, queue::Timer timer) {
    timer.due = tx.now() + between_request_checks;
    if (under_way.contains(timer.key)) return timers.set(tx, timer);
    const auto to = decode<std::vector<std::string>>(parse_json_or_null(timer.data));
    const chat::Address thread{to.at(0), to.at(1), to.at(2)};
    post(tx, timer.key, thread, phrases::undo_interrupted(chat::language_for(tx.db(), thread)));
  }

  Task<> sweep() {
    if (co_await recorder.sweep()) co_await timers.ensure_within(sweep_timer, between_sweeps, between_sweeps);
  }

  Recorder recorder{scope, clock, config.get()->paths.own()};
  bool sweeps = false;  ///< Some turn has had a snapshot.
  bool serving = false;
  Signal served;
  std::set<fs::path> warned;
  std::set<std::string> under_way;
  std::map<std::string, std::string> undone;  ///< By session, for its next turn.
};

Undo::Undo(const Needs& needs) : parts_(std::make_unique<Parts>(needs)) {
  Parts* parts = parts_.get();
  needs.boundaries.watcher = parts;
  needs.commands.add(
      {"undo", "[list|show] [id] [force]", phrases::undo_does, std::bind_front(&Parts::on_command, parts)});
  needs.timers.on(request_timer, std::bind_front(&Parts::check_request, parts));
  needs.timers.on(sweep_timer, [parts](store::Transaction& tx, const queue::Timer& /*timer*/) {
    tx.after_commit([parts] { parts->scope.spawn("sweeping snapshots", parts->sweep()); });
  });
}

Undo::~Undo() = default;

void Undo::start() { parts_->recorder.recover(); }

Task<Result<std::string>> Undo::serve(Request request) { return parts_->serve(std::move(request)); }

Task<std::vector<TurnChanges>> Undo::changes(std::string task) {
  // A turn's last snapshot is taken after it has ended.
  co_await parts_->recorder.at_work();
  co_return co_await offload([&] { return read_changes(parts_->recorder.home(), task); });
}

Task<Result<FileVersions>> Undo::versions(std::string id, std::string folder, std::string path) {
  co_return co_await offload([&] { return read_versions(parts_->recorder.home(), id, folder, path); });
}

agent::TurnObserver& Undo::observer() { return *parts_; }

}  // namespace crewd::undo
