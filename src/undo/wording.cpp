#include "wording.hpp"

#include "crewd/base/text.hpp"
#include "crewd/permissions/inert.hpp"
#include "crewd/phrases/undo.hpp"

namespace crewd::undo {
namespace {

constexpr std::size_t most_paths_shown = 12;

std::string quoted_path(std::string_view path) {
  return fmt::format("`{}`", replace_all(permissions::inert(excerpt(path, 200)), "`", "'"));
}

std::string line_of(std::string_view what, const std::set<std::string>& paths, chat::Language in) {
  return paths.empty() ? "" : phrases::listed_paths(in, what, some_of({paths.begin(), paths.end()}, in));
}

}  // namespace

std::string title_of(const Author& author, chat::Language in) {
  const std::string what = !author.agent.empty()    ? phrases::turn_of(in, author.agent)
                           : !author.undoes.empty() ? phrases::undo_of(in, author.undoes)
                                                    : phrases::outside_turns(in);
  return fmt::format("{} {} (`{}`)", what, local_time(author.at), author.id);
}

std::string some_of(const std::vector<std::string>& paths, chat::Language in) {
  std::vector<std::string> shown;
  for (std::size_t i = 0; i < std::min(paths.size(), most_paths_shown); ++i) shown.push_back(quoted_path(paths[i]));
  const std::size_t more = paths.size() - shown.size();
  return join(shown, ", ") + (more > 0 ? phrases::more_paths(in, more) : "");
}

std::string changes_in(const Record& record, chat::Language in) {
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
  return phrases::in_folder(in, quoted_path(record.author.folder), line_of(phrases::it_deleted(in), deleted, in),
                            line_of(phrases::it_changed(in), changed, in),
                            line_of(phrases::it_created(in), created, in));
}

std::string in_words(const Exceptions& exceptions, chat::Language in) {
  std::string text = line_of(phrases::put_back_around(in), exceptions.merged, in) +
                     line_of(phrases::left_as_it_is(in), exceptions.kept, in) +
                     line_of(phrases::not_put_back(in), exceptions.unsaved, in);
  if (exceptions.failed.empty()) return text;
  std::set<std::string> paths;
  for (const auto& [path, why] : exceptions.failed) paths.insert(path);
  return text + line_of(phrases::undo_failed(in, quoted_path(exceptions.failed.begin()->second)), paths, in);
}

}  // namespace crewd::undo
