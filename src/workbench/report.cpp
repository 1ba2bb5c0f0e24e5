#include "report.hpp"

#include <algorithm>
#include <map>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t output_shown_bytes = 16'000;
constexpr std::size_t kept_output_files = 30;

constexpr std::string_view signs_of_no_network =
    "could not resolve|couldn't resolve|name resolution|network is unreachable|enotfound|eai_again|enetunreach|"
    "getaddrinfo|dial tcp|failed to connect|couldn't connect|error connecting|connection refused|econnrefused|"
    "name or service not known|dns error|unable to resolve|gh auth login";
constexpr std::string_view signs_of_no_folder =
    "read-only file system|erofs|no such file or directory|permission denied|operation not permitted|"
    "does not appear to be a git repository|not a git repository|could not read username";

bool shows_any(std::string_view output, std::string_view signs) {
  return std::ranges::any_of(split(signs, '|'), [&](std::string_view sign) { return output.contains(sign); });
}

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
  Result<std::string> made;
  co_await offload([&] {
    made = so_far.read();
    if (made) made = use(mask(std::move(*made)));
  });
  co_return made;
}

std::string state_of(const CommandJob& job) {
  if (!job.killed_because.empty()) return "killed: " + job.killed_because;
  return job.code ? fmt::format("exit code {}", *job.code) : "running";
}

std::string sandbox_hint(std::string_view output, bool had_network) {
  const std::string ending = lower(tail(output, 4000));
  if (!had_network && shows_any(ending, signs_of_no_network)) {
    return "The sandbox has no network. A standing rule (such as git push, npm install) gives it only to a command "
           "that "
           "is alone on its line, or after `cd`: no pipe, `$`, redirection or env. For anything else, repeat the call "
           "with `network: true` and a `reason`, to ask an owner.";
  }
  if (!shows_any(ending, signs_of_no_folder)) return {};
  return "The sandbox holds only your folders. If this needs another, repeat the call with `folder` and a `reason`; if "
         "it needs the host or the user's credentials, with `elevated: true`. Either asks an owner.";
}

Task<agent::ToolResult> report_news(CommandJob& job) {
  const bool ended = job.code.has_value();
  const bool failed = ended && (job.code != 0 || !job.killed_because.empty());
  std::vector<std::string> notes;
  if (!ended) notes.push_back(fmt::format("Still running, as sessionId {}. Follow it with `process`.", job.id));
  if (failed || (ended && job.in_background)) notes.push_back(state_of(job));

  std::size_t shown = job.shown;
  Result<std::string> text = co_await with_output(job, [&](std::string_view all) {
    const std::string_view news = all.substr(std::min(std::exchange(shown, all.size()), all.size()));
    if (std::string hint = failed && job.sandboxed ? sandbox_hint(all, job.network) : ""; !hint.empty())
      notes.push_back(std::move(hint));
    if (news.size() > output_shown_bytes) {
      const fs::path file = job.output_folder / (job.id + ".log");
      const Result<> kept = keep_output(file, all);
      notes.push_back(kept ? "The whole output is in " + file.string()
                           : "The rest could not be kept: " + kept.error().message);
    }
    return news.empty() ? "(no output)" : abridge(news, output_shown_bytes);
  });
  if (!text) co_return agent::ToolResult::error(text.error().message);
  job.shown = shown;
  job.end_shown = ended;
  for (const std::string& note : notes) *text += fmt::format("{}[{}]", text->ends_with('\n') ? "" : "\n", note);
  co_return agent::ToolResult{.text = std::move(*text), .is_error = failed};
}

}  // namespace crewd::workbench
