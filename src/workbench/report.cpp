#include "report.hpp"

#include <algorithm>
#include <map>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"

#include "hints.hpp"
#include "terminal.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t output_shown_bytes = 16'000;
constexpr std::size_t kept_output_files = 30;

Result<> keep_output(const fs::path& file, std::string_view output) {
  std::error_code ignored;
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const auto& entry : fs::directory_iterator(file.parent_path(), ignored))
    by_age.emplace(entry.last_write_time(ignored), entry);
  for (; by_age.size() >= kept_output_files; by_age.erase(by_age.begin())) fs::remove(by_age.begin()->second, ignored);
  return write_file(file, output);
}

}  // namespace

Task<Result<std::string>> with_output(const CommandJob& job, std::function<Result<std::string>(std::string_view)> use) {
  const CommandOutput so_far = job.output;
  const auto mask = job.code ? mask_secrets : mask_secrets_so_far;
  const Remote* remote = job.bench->remote();
  Result<std::string> made;
  co_await offload([&] {
    made = so_far.read();
    if (made && job.terminal) made = without_escapes(*made);
    if (made && remote) made = remote->sharing().inward(*made);
    if (made) made = use(mask(std::move(*made)));
  });
  co_return made;
}

std::string state_of(const CommandJob& job) {
  if (job.outcome_unknown)
    return fmt::format(
        "outcome unknown: {}. The command may have done all, part or none of its work, and its last changes to files "
        "are missing. Check before you repeat it",
        job.killed_because);
  if (!job.killed_because.empty()) return "killed: " + job.killed_because;
  return job.code ? fmt::format("exit code {}", *job.code) : "running";
}

Task<agent::ToolResult> report_news(const agent::Turn& turn, CommandJobs& jobs, CommandJob& job) {
  const bool ended = job.code.has_value();
  const bool failed = ended && (job.code != 0 || !job.killed_because.empty());
  std::vector<std::string> notes = std::exchange(job.bench->notes, {});
  if (!ended) notes.push_back(fmt::format("Still running, as sessionId {}. Follow it with `process`.", job.id));
  if (failed || (ended && job.in_background)) notes.push_back(state_of(job));

  const ProxyNews proxy_news = job.bench->proxy.take_news();
  CommandEnding ending{.command = job.command,
                       .code = job.code.value_or(0),
                       .apart = job.apart,
                       .occupied = job.bench->occupied(),
                       .may_ask = permissions::autonomy_of(turn).level >= 3,
                       .unbound_keys = job.unbound_keys};
  Hints hints;
  std::size_t shown = job.shown;
  Result<std::string> text = co_await with_output(job, [&](std::string_view all) {
    const std::string_view news = all.substr(std::min(std::exchange(shown, all.size()), all.size()));
    ending.output = news;
    if (job.sandboxed) hints = hints_for(proxy_news, ending);
    std::ranges::move(hints.notes, std::back_inserter(notes));
    if (news.size() > output_shown_bytes) {
      const fs::path file = job.output_folder / (job.id + ".log");
      const Result<> kept = keep_output(file, all);
      notes.push_back(kept ? "The whole output is in " + file.string()
                           : "The rest could not be kept: " + kept.error().message);
    }
    return news.empty() ? "(no output)" : abridge(news, output_shown_bytes);
  });
  if (!text) co_return agent::ToolResult::error(text.error().message);
  jobs.note_refused(job, std::move(hints.hosts));
  job.shown = shown;
  job.end_shown = ended;
  for (const std::string& note : notes) *text += fmt::format("{}[{}]", text->ends_with('\n') ? "" : "\n", note);
  co_return agent::ToolResult{.text = std::move(*text), .is_error = failed};
}

}  // namespace crewd::workbench
