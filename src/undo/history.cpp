#include "history.hpp"

#include <algorithm>

#include "crewd/base/git.hpp"

#include "store.hpp"

namespace crewd::undo {
namespace {

constexpr std::uint64_t most_bytes_compared = std::uint64_t{1} << 20;

bool is_file_or_link(const Entry& entry) { return entry.kind != Kind::absent && !entry.is_folder(); }

Result<std::optional<std::string>> content_of(const Store& store, const Entry& entry) {
  if (!is_file_or_link(entry)) return std::nullopt;
  if (entry.kind == Kind::link) return fmt::format("(a link to {})\n", entry.content);
  if (!entry.is_saved()) return fail("Its content was not saved: it is too large, or ignored by git.");
  if (entry.size > most_bytes_compared) return fail("It is over 1 MB, so it is not compared.");
  return Git({store.path()}, {"cat-file", "blob", entry.content}).finish();
}

}  // namespace

std::vector<TurnChanges> read_changes(const fs::path& home, std::string_view task) {
  std::vector<TurnChanges> all;
  for (const Store& store : Store::all_in(home)) {
    for (const Author& author : store.authors()) {
      const auto record = author.task == task && !author.agent.empty() ? store.record(author.id) : std::nullopt;
      if (!record) continue;
      TurnChanges turn{author.id, author.session, author.folder, author.at, author.undone};
      for (const Change& change : net_changes(*record)) {
        if (git_folder_of(change.path).empty() && (is_file_or_link(change.before) || is_file_or_link(change.after)))
          turn.paths.push_back(change.path);
      }
      all.push_back(std::move(turn));
    }
  }
  std::ranges::sort(all, {}, &TurnChanges::at);
  return all;
}

Result<FileVersions> read_versions(const fs::path& home, std::string_view id, const fs::path& folder,
                                   std::string_view path) {
  const Store store = Store::of(home, folder);
  const bool is_id = !id.empty() && id.find_first_not_of("0123456789abcdef") == std::string_view::npos;
  const auto record = is_id ? store.record(id) : std::nullopt;
  const Step changes = record ? net_changes(*record) : Step();
  const auto change = std::ranges::find(changes, path, &Change::path);
  if (change == changes.end()) return fail("There is no record of this change.");
  CREWD_TRY(auto&& before, content_of(store, change->before));
  CREWD_TRY(auto&& after, content_of(store, change->after));
  return FileVersions{std::move(before), std::move(after)};
}

}  // namespace crewd::undo
