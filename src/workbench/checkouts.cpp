#include "checkouts.hpp"

#include <ranges>
#include <set>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"

#include "invocation.hpp"

namespace crewd::workbench {

struct Checkout {
  std::string repository;
  std::string task;
  std::string session;
  Time at;
};
BOOST_DESCRIBE_STRUCT(Checkout, (), (repository, task, session, at))

namespace {

constexpr Duration checkout_kept_for = 24h;
constexpr Duration checkout_renewed_after = 1h;
constexpr std::size_t most_places = 16;

/// $1 is the worktree, $2 its branch, $3 whether the other task is running, and the rest are the main branches. It
/// prints "free", or "made" and the worktree's starting point.
constexpr std::string_view make_worktree = R"sh(tree=$1 branch=$2 busy=$3; shift 3
here=$(git symbolic-ref -q --short HEAD) base=
for name; do git show-ref -q --verify "refs/heads/$name" && { [ -z "$base" ] || [ "$name" = "$here" ]; } && base=$name; done
: "${base:=${here:-HEAD}}"
if [ "$busy$here" = "$base" ] && [ -z "$(git --no-optional-locks status --porcelain | head -n 1)" ]; then echo free
elif git branch "$branch" "$base" 2>/dev/null; git worktree add -qf "$tree" "$branch" >/dev/null 2>&1; then echo "made $base"; fi)sh";

/// An agent's workspace is often a repository, and all its tasks must share that.
fs::path project_at(const permissions::Boundary& boundary, const fs::path& place) {
  const fs::path top = permissions::repository_of(boundary, place);
  const permissions::Folder* folder = top.empty() ? nullptr : boundary.holder(top);
  const bool counts = folder && folder->access == permissions::Access::write && top != boundary.workspace() &&
                      !permissions::is_within(top, boundary.task_folder());
  return counts ? top : fs::path();
}

}  // namespace

std::vector<fs::path> places_of(const CommandLine& line, fs::path directory, const permissions::Boundary& boundary) {
  const auto step = [&](const fs::path& from, std::string_view to) {
    return boundary.locate(to.starts_with('~') || to.starts_with('$') ? to : (from / to).native()).value_or(from);
  };
  std::vector<fs::path> places;
  for (const SimpleCommand& command : line.commands | std::views::take(most_places)) {
    const ProgramCall call = ProgramCall::of(command.words);
    if (call.program == "cd") {
      directory = step(directory, call.subcommand());
      continue;
    }
    places.push_back(directory);
    for (const std::string& folder : call.folders) places.back() = step(places.back(), folder);
  }
  return places;
}

Task<Result<>> Checkouts::enter(const agent::Call& call, const permissions::Boundary& boundary,
                                std::vector<fs::path> places) {
  if (permissions::autonomy_of(call.turn).exec == config::ExecMode::deny) co_return Result<>();
  std::set<fs::path> repositories;
  for (const fs::path& place : places) repositories.insert(project_at(boundary, place));
  repositories.erase(fs::path());
  for (const fs::path& repository : repositories) {
    if (Result<> entered = co_await enter_repository(call, boundary, repository); !entered) co_return entered;
  }
  co_return Result<>();
}

Task<Result<>> Checkouts::enter_repository(const agent::Call& call, const permissions::Boundary& boundary,
                                           fs::path repository) {
  const agent::Turn& turn = call.turn;
  const Checkout ours{repository, turn.task, turn.session.key, clock_.now()};
  const auto holder_in = [&](store::Database& db) {
    return db
        .first<Checkout>("SELECT * FROM checkouts WHERE repository = ? AND at > ?",
                         {repository, ours.at - checkout_kept_for})
        .value_or(Checkout{});
  };
  const Checkout holder = holder_in(writer_.db());
  if (holder.task == ours.task && holder.session == ours.session && ours.at - holder.at < checkout_renewed_after)
    co_return Result<>();

  if (!holder.task.empty() && holder.task != ours.task) {
    const fs::path tree = boundary.task_folder() / fmt::format("{}-{}", repository.filename().string(),
                                                               fingerprint(ours.repository).substr(0, 4));
    std::error_code ignored;
    if (fs::exists(tree, ignored)) co_return Result<>();
    std::ignore = make_private_folder(boundary.task_folder());
    const std::string branch = "task-" + boundary.task_folder().filename().string();
    std::string script = fmt::format("set -- {} {} '{}'", shell_quoted(tree.string()), branch,
                                     inbox_.has_open(holder.session) ? "busy " : "");
    for (const std::string& name : permissions::autonomy_of(turn).main_branches) script += " " + shell_quoted(name);
    // Git runs confined like any command, since a checkout runs the repository's hooks and filters.
    const CommandScope scope{call, boundary, co_await egress_.access_of(turn, boundary)};
    const auto said =
        co_await shell_.capture(scope, {.text = fmt::format("{}\n{}", script, make_worktree),
                                        .directory = repository,
                                        .on_host = permissions::autonomy_of(turn).exec == config::ExecMode::full});
    if (said && said->starts_with("made ")) {
      co_return fail(
          "Not run: another task has unfinished work in {0}. You now have a git worktree of it at {1}, on the new "
          "branch {2} from {3}. Work there. Only if your task is about that unfinished work, repeat this call as it "
          "is.",
          repository.string(), tree.string(), branch, trim(said->substr(5)));
    }
  }

  bool overtaken = false;
  co_await writer_.commit([&](store::Transaction& tx) {
    const std::string now_held_by = holder_in(tx.db()).task;
    overtaken = now_held_by != holder.task && now_held_by != ours.task;
    tx.run("DELETE FROM checkouts WHERE at <= ?", {ours.at - checkout_kept_for});
    if (!overtaken) tx.replace("checkouts", ours);
  });
  co_return overtaken ? co_await enter_repository(call, boundary, repository) : Result<>();
}

}  // namespace crewd::workbench
