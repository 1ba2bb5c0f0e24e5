// Where a skill comes from, and fetching it from there.
#include <boost/asio/this_coro.hpp>
#include <re2/re2.h>

#include "crewd/base/async.hpp"
#include "crewd/base/process.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "bundle.hpp"

namespace crewd::tools {
namespace {

constexpr auto longest_skill_fetch = 120s;
constexpr int largest_skill_fetch_mb = 256;

/// What is fetched stays one pack, so the limit on a file's size, in blocks of 512 bytes, bounds all of it.
constexpr const char* skill_fetch_script = R"(ulimit -f "$1"; git init -q --bare --template= . && )"
                                           R"(exec git -c fetch.unpackLimit=1 -c gc.auto=0 -c maintenance.auto=false )"
                                           R"(-c http.followRedirects="$2" fetch -q --depth=1 --no-tags -- "$3" "$4")";

Environment git_environment(const Environment& ours, bool as_user) {
  Environment passed = ours;
  std::erase_if(passed, [&](const auto& one) {
    const std::string name = upper(one.first);
    if (as_user) return name == "GIT_DIR" || name == "GIT_WORK_TREE";
    return name != "PATH" && name != "HTTPS_PROXY" && name != "ALL_PROXY" && name != "NO_PROXY";
  });
  if (!as_user) passed["GIT_CONFIG_NOSYSTEM"] = "1";
  if (const auto trusted = ours.find("SSL_CERT_FILE"); trusted != ours.end())
    passed.emplace("GIT_SSL_CAINFO", trusted->second);
  passed["GIT_ALLOW_PROTOCOL"] = as_user ? "https:http:ssh:git:file" : "https";
  passed["GIT_TERMINAL_PROMPT"] = "0";
  return passed;
}

Task<Result<>> await_git(Process& git) {
  std::string said;
  for (std::string more; !(more = co_await git.read()).empty();) said = std::string(tail(said + more, 1000));
  if (co_await git.wait() == 0) co_return Result<>();
  if (said.contains("index-pack")) said += fmt::format(" A repository may have {} MB.", largest_skill_fetch_mb);
  co_return fail("git could not fetch it: {}", mask_secrets(excerpt(said, 1100)));
}

}  // namespace

Result<SkillSource> read_skill_source(std::string_view text, std::string_view ref, std::string_view path) {
  static const RE2 shorthand(R"(git:([\w.-]+/[\w.-]+)(?:@(.+))?)");
  static const RE2 github_folder(R"(https://github\.com/([\w.-]+/[\w.-]+)/tree/([^/]+)/?(.*))");
  static const RE2 url(R"((?:git[:+])?((?:https?|ssh|git|file)://\S+|\w[\w.-]*@\w[\w.-]*:\S+))");
  static const RE2 ref_name(R"((\w[^\s:*^~\\]*)?)");
  const std::string given(trim(text));
  SkillSource source{.is_git = true};
  if (RE2::FullMatch(given, shorthand, &source.location, &source.ref) ||
      RE2::FullMatch(given, github_folder, &source.location, &source.ref, &source.path)) {
    source.location.insert(0, "https://github.com/");
  } else if (!RE2::FullMatch(given, url, &source.location)) {
    std::error_code absent;
    if (!fs::is_directory(given, absent))
      return fail(R"("{}" is neither a folder nor a git URL. ClawHub's names are not looked up.)", excerpt(given, 200));
    if (!ref.empty()) return fail("Only a git URL has a --ref. For a repository on this machine, use file://.");
    source = {.location = fs::absolute(given)};
  }
  if (!ref.empty()) source.ref = ref;
  if (!RE2::FullMatch(source.ref, ref_name))
    return fail(R"("{}" is not the name of a branch, a tag or a commit.)", excerpt(source.ref, 80));
  const fs::path inside = (fs::path(path.empty() ? source.path : path) / "").lexically_normal();
  if (inside.is_absolute() || (!inside.empty() && *inside.begin() == ".."))
    return fail("--path must be a folder inside the source.");
  source.path = inside.parent_path();
  return source;
}

Task<Result<>> fetch_skill(const SkillOrder& order, const Environment& environment, const fs::path& repository) {
  if (find_program("git", environment).empty()) co_return fail("git is not installed.");
  const Launch launch{.command = {"/bin/sh", "-c", skill_fetch_script, "sh",
                                  std::to_string(largest_skill_fetch_mb * 2048), order.as_user ? "initial" : "false",
                                  order.source.location, order.source.ref.empty() ? "HEAD" : order.source.ref},
                      .environment = git_environment(environment, order.as_user),
                      .directory = repository,
                      .no_input = true};
  const auto executor = co_await boost::asio::this_coro::executor;
  CREWD_CO_TRY(const auto& git, Process::start(executor, launch));
  const auto fetched = co_await within(system_clock(), longest_skill_fetch, await_git(*git));
  co_return fetched.value_or(fail("git had not fetched it after {}.", describe(longest_skill_fetch)));
}

}  // namespace crewd::tools
