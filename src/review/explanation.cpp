#include "explanation.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/chat/tokens.hpp"
#include "crewd/phrases/reviews.hpp"
#include "crewd/work/work.hpp"

#include "review_records.hpp"

namespace crewd::review {
namespace {

constexpr std::size_t longest_explanation = 1000;
constexpr std::size_t longest_statement = 8000;
constexpr int entries_searched = 24;

/// A role file may hold a blank form, or an example of one.
bool writes_changed_file(const Json& arguments, std::span<const RoleChange> changes) {
  const fs::path path = text_at(arguments, "path") + text_at(arguments, "file_path");
  return std::ranges::any_of(changes,
                             [&](const auto& change) { return path.filename() == fs::path(change.file).filename(); });
}

std::optional<forms::SelfUpdate> form_in(const model::Entry& said, std::span<const RoleChange> changes) {
  for (const model::ToolCall& call : said.calls) {
    const Json arguments = parse_json_or_null(call.arguments);
    if (!arguments.is_object() || writes_changed_file(arguments, changes)) continue;
    for (const auto& argument : arguments.items()) {
      if (auto form = forms::read_self_update(text_at(arguments, argument.key()))) return form;
    }
  }
  return forms::read_self_update(said.text);
}

std::optional<forms::SelfUpdate> latest_form(store::Database& db, const agent::Turn& turn,
                                             std::span<const RoleChange> changes) {
  const std::int64_t from = std::max<std::int64_t>(agent::transcript_length(db, turn.session.id) - entries_searched, 0);
  const auto said = agent::read_transcript(db, turn.session.id, from);
  for (auto line = said.rbegin(); line != said.rend() && line->at >= turn.first().added_at; ++line) {
    if (line->entry.role != model::Role::assistant) continue;
    if (auto form = form_in(line->entry, changes)) return form;
  }
  return std::nullopt;
}

}  // namespace

std::string implied_reason(store::Database& db, const agent::Turn& turn) {
  // The outcome of a card is the gateway's words, and says nothing of why.
  const queue::Item& wake = turn.first();
  const std::string asked =
      excerpt(wake.kind == queue::WakeKind::approval ? work::title_of(db, wake.work) : wake.text, 500);
  return asked.empty() ? phrases::by_background_command() : phrases::it_was_asked() + asked;
}

void explain_changes(store::Transaction& tx, const agent::Turn& turn, std::string_view reply) {
  std::vector<RoleChange> changes = changes_of_turn(tx.db(), turn.session.key, turn.key());
  if (changes.empty()) return;
  auto form = forms::read_self_update(reply);
  if (!form) form = latest_form(tx.db(), turn, changes);
  const std::string words = excerpt(chat::visible_text(reply), longest_explanation);
  if (!form && words.empty()) return;
  for (RoleChange& change : changes) {
    if (form) change.statement = mask_secrets(abridge(form->text, longest_statement));
    if (form && !form->why.empty()) {
      change.reason = abridge(form->why, longest_explanation);
    } else if (!words.empty() && change.reason.starts_with(phrases::it_was_asked())) {
      change.reason = fmt::format("{} ({})", words, change.reason);
    }
    write_change(tx, change);
  }
}

}  // namespace crewd::review
