#include "wording.hpp"

#include "crewd/base/text.hpp"
#include "crewd/permissions/inert.hpp"

namespace crewd::undo {
namespace {

constexpr std::size_t most_paths_shown = 12;

std::string quoted_path(std::string_view path) {
  return fmt::format("`{}`", replace_all(permissions::inert(excerpt(path, 200)), "`", "'"));
}

std::string line_of(std::string_view what, const std::set<std::string>& paths) {
  return paths.empty() ? "" : fmt::format("- {}: {}\n", what, some_of({paths.begin(), paths.end()}));
}

}  // namespace

std::string title_of(const Author& author) {
  const std::string what = !author.agent.empty()    ? author.agent + "'s turn of"
                           : !author.undoes.empty() ? fmt::format("the undo of {} at", author.undoes)
                                                    : "changes outside any turn, noticed at";
  return fmt::format("{} {} (`{}`)", what, local_time(author.at), author.id);
}

std::string some_of(const std::vector<std::string>& paths) {
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(paths.size(), most_paths_shown); ++i) shown.push_back(quoted_path(paths[i]));
  const std::size_t more = paths.size() - shown.size();
  return join(shown, ", ") + (more > 0 ? fmt::format(" and {} more", more) : "");
}

std::string changes_in(const Record& record) {
  std::set<std::string> deleted;
  std::set<std::string> changed;
  std::set<std::string> created;
  // A folder stands for all that came or went with it.
  std::set<std::string_view> whole;
  const Step net = net_changes(record);
  for (const Change& change : net) {
    const bool exists = change.after.kind != Kind::absent;
    const bool existed = change.before.kind != Kind::absent;
    const std::string_view git = git_folder_of(change.path);
    if (exists != existed) whole.insert(change.path);
    if (whole.contains(parent_of(change.path))) continue;
    if (!git.empty() && git != change.path) {
      changed.insert(fmt::format("{}/", git));
    } else {
      const bool is_folder = (exists ? change.after : change.before).is_folder();
      (!exists ? deleted : existed ? changed : created).insert(change.path + (is_folder ? "/" : ""));
    }
  }
  return fmt::format("In {}:\n{}{}{}", quoted_path(record.author.folder), line_of("It deleted", deleted),
                     line_of("It changed", changed), line_of("It created", created));
}

std::string in_words(const Exceptions& exceptions) {
  std::string text = line_of("Put back around later edits", exceptions.merged) +
                     line_of("**Left as it is**, since it has changed again (`force` overwrites it)", exceptions.kept) +
                     line_of("**Not put back**, since it is too large to save or git ignores it", exceptions.unsaved);
  if (exceptions.failed.empty()) return text;
  std::set<std::string> paths;
  for (const auto& [path, why] : exceptions.failed) paths.insert(path);
  return text + line_of(fmt::format("**Failed** ({})", quoted_path(exceptions.failed.begin()->second)), paths);
}

}  // namespace crewd::undo
