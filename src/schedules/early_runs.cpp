#include "crewd/schedules/early_runs.hpp"

#include "crewd/base/log.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/intake/zones.hpp"
#include "crewd/phrases/upkeep.hpp"
#include "crewd/queue/owners.hpp"

#include "job_records.hpp"

namespace crewd::schedules {

Task<> report_early_runs(Clock& clock, store::Writer& writer, const config::Live& config, queue::Outbox& outbox) {
  constexpr Duration harmless = 1min;
  if (last_runs_ahead(writer.db(), clock.now() + harmless).empty()) co_return;
  co_await writer.commit([&](store::Transaction& tx) {
    for (const JobRun& run : last_runs_ahead(tx.db(), tx.now() + harmless)) {
      const std::string text =
          phrases::job_ran_early(run.job, time_in(intake::zone_of(tx.db(), *config.get()), run.slot));
      const auto reply = outbox.find(note_run(tx, run.key, text));
      const auto to = reply ? reply->to : queue::owners_dm(tx.db(), *config.get());
      if (to) {
        outbox.add(tx, {.key = "early:" + run.key,
                        .to = *to,
                        .text = phrases::retell(chat::language_for(tx.db(), *to), text),
                        .agent = reply ? reply->agent : "",
                        .notice = true});
      }
      tx.after_commit([text] { log::warn("[cron] {}", text); });
    }
  });
}

}  // namespace crewd::schedules
