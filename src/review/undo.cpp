#include "undo.hpp"

#include "crewd/base/text.hpp"
#include "crewd/phrases/reviews.hpp"
#include "crewd/review/diff.hpp"
#include "crewd/store/redactor.hpp"

#include "preferences.hpp"
#include "review_records.hpp"
#include "role_files.hpp"

namespace crewd::review {
namespace {

Result<FileContent> without_change(const RoleChange& change, const FileContent& content) {
  if (content == change.after || content == change.before) return change.before;
  if (!content) return phrases::removed_since.error(change.file, change.id);
  if (FileContent rest = without_preference(change, *content)) return rest;
  auto merged = merge_without(change.before.value_or(""), change.after.value_or(""), *content);
  if (merged) return std::move(*merged);
  return phrases::edited_since.error(change.file, change.id, merged.error().message);
}

/// How the file was before the change, less whatever else has been undone since.
FileContent content_before(store::Database& db, const RoleChange& change) {
  FileContent content = change.before;
  for (const RoleChange& earlier : undone_beneath(db, change)) {
    content = without_change(earlier, content).value_or(earlier.before);
  }
  return content;
}

Result<std::string> keep_copy(const config::Paths& paths, const RoleChange& change, const FileContent& content) {
  if (!content) return phrases::file_is_back();
  if (is_stand_in(content)) return phrases::later_edits_went();
  const fs::path copy =
      paths.own() / "displaced" / fmt::format("{}-{}", change.id, fs::path(change.file).filename().string());
  CREWD_TRY(write_file(copy, *content));
  return phrases::later_edits_overlapped(copy.string());
}

std::unexpected<Error> beyond_undoing(const RoleChange& change) {
  return fail("There was too much in {} to record, so only you can put it right",
              (change.file == unlisted_files ? change.root : change.root / change.file).string());
}

void mark_undone(store::Transaction& tx, RoleChange& change, ChangeState state, std::string note) {
  change.state = state;
  change.note = std::move(note);
  change.undone_at = tx.now();
  write_change(tx, change);
}

}  // namespace

Result<> undo_change(store::Transaction& tx, const config::Paths& paths, RoleChange& change, ChangeState state,
                     bool force) {
  if (is_stand_in(change.before) || change.file == unlisted_files) return beyond_undoing(change);
  const FileContent current = read_role_file(change.root, change.file, link_check_for(tx.db(), change.root, paths));
  const auto merged = without_change(change, current);
  if (!merged && !force) {
    return phrases::force_undoes.error(merged.error().message);
  }
  const FileContent restored = merged ? *merged : content_before(tx.db(), change);
  if (is_stand_in(restored)) return beyond_undoing(change);
  if (restored && restored->contains(store::deleted_mark) && !(current && current->contains(store::deleted_mark))) {
    return phrases::change_forgotten.error(change.id, change.file);
  }
  auto note = merged ? "" : keep_copy(paths, change, current);
  if (!note) return std::unexpected(note.error());
  CREWD_TRY(const auto& aside, write_role_file(change.root, change.file, restored, change.id));
  if (!aside.empty()) note = std::string(trim(fmt::format("{} What was there is kept in {}.", *note, aside.string())));

  // An edit that a watch has yet to record must stay a difference.
  const FileContent known = content_in(known_files(tx.db(), change.root), change.file);
  remember_file(tx, change.root, change.file,
                merged && known != current ? without_change(change, known).value_or(restored) : restored);
  mark_undone(tx, change, state, *note);
  if (merged) return {};
  for (RoleChange& later : changes_upon(tx.db(), change)) mark_undone(tx, later, ChangeState::displaced, *note);
  return {};
}

}  // namespace crewd::review
