// The daily backup, and telling an owner which one to restore when the database is damaged.
#include "crewd/base/log.hpp"
#include "crewd/base/process.hpp"
#include "crewd/base/spawn.hpp"
#include "crewd/base/text.hpp"
#include "crewd/phrases/upkeep.hpp"
#include "crewd/queue/owners.hpp"
#include "crewd/store/backup.hpp"

#include "gateway/core.hpp"

namespace crewd::app {
namespace {

constexpr const char* backup_kind = "backup";
constexpr Duration between_backups = 24h;
/// Before the first backup, and after one that has failed or been cut off.
constexpr Duration until_next_attempt = 1h;

class Backups {
 public:
  explicit Backups(Core& core) : core_(core) {
    store::on_damage([this](std::string_view cause) { found_damage(cause); });
    core.timers.on(backup_kind, [this](store::Transaction& tx, const queue::Timer&) {
      plan(tx, until_next_attempt);
      tx.after_commit([this] {
        if (!job_.running()) job_ = core_.scope.spawn("the daily backup", back_up());
      });
    });
  }
  ~Backups() { store::on_damage({}); }
  Backups(const Backups&) = delete;
  Backups& operator=(const Backups&) = delete;

 private:
  void plan(store::Transaction& tx, Duration wait) {
    core_.timers.set(tx, {.kind = backup_kind, .due = tx.now() + wait});
  }

  /// Another process makes it, so the gateway neither waits for it nor keeps the memory that it takes.
  Task<Result<>> run_backup_verb() {
    const auto config = core_.config.get();
    CREWD_CO_TRY(
        const auto& process,
        Process::start(core_.scope.executor(), {.command = {running_program().string(), "backup", "--daily"},
                                                .environment = {{"HOME", config->paths.home.string()},
                                                                {"OPENCLAW_STATE_DIR", config->paths.state.string()}},
                                                .no_input = true}));
    std::string said;
    for (std::string more; !(more = co_await process->read()).empty();) said += more;
    const int code = co_await process->wait();
    if (code == 0) co_return Result<>();
    co_return said.empty() ? fail("it ended with status {}", code) : fail("{}", trim(replace_all(said, "crewd: ", "")));
  }

  Task<> back_up() {
    const Result<> made = co_await run_backup_verb();
    if (made) {
      log::info("the daily backup has been made");
      co_return co_await core_.writer.commit([&](store::Transaction& tx) { plan(tx, between_backups); });
    }
    const std::string& cause = made.error().message;
    if (cause.contains(store::damage_found)) co_return found_damage("the daily backup has failed its check");
    const std::string text = phrases::backup_failed(cause);
    log::error("{}", text);
    co_await core_.writer.commit([&](store::Transaction& tx) {
      const auto owner = queue::owners_dm(tx.db(), *core_.config.get());
      const std::string key = "backup-failed:" + local_time(tx.now(), "%F");
      if (owner)
        core_.outbox.add(tx, {.key = key,
                              .to = *owner,
                              .text = phrases::retell(chat::language_for(tx.db(), *owner), text),
                              .notice = true});
    });
  }

  void found_damage(std::string_view cause) {
    if (!core_.damage.empty()) return;
    core_.damage = fmt::format("The database is damaged ({}), so messages may go unanswered. {}", cause,
                               store::restore_advice(core_.config.get()->paths.database()));
    log::error("{}", core_.damage);
    core_.scope.spawn("reporting damage", tell_owner());
  }

  /// Not through the outbox, which may be what is damaged. With no key, the post is never taken for an answer.
  Task<> tell_owner() {
    const auto owner = queue::owners_dm(*core_.db, *core_.config.get());
    for (int attempt = 0; owner; ++attempt) {
      if (const auto channel = core_.channels.find(owner->account)) {
        const auto sent = co_await channel->deliver({.to = *owner, .text = channel->split(core_.damage).at(0)});
        if (sent) co_return;
        log::warn("an owner cannot be told of the damage: {}", sent.error().message);
        if (sent.error().kind == chat::Fault::Kind::permanent) co_return;
      }
      co_await core_.clock.sleep(backoff(attempt, 1s, 5min));
    }
  }

  Core& core_;
  Job job_;
};

}  // namespace

void wire_backups(Core& core) {
  core.make<Backups>(core);
  const auto plan = [&core] {
    core.scope.spawn("planning backups", core.timers.ensure_within(backup_kind, until_next_attempt, between_backups));
  };
  core.on_start.emplace_back(plan);
  core.timers.on_set_back(plan);
}

}  // namespace crewd::app
