#include "replies.hpp"

#include <algorithm>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>

#include "crewd/base/text.hpp"
#include "crewd/phrases/posting.hpp"
#include "crewd/phrases/turns.hpp"
#include "crewd/work/language.hpp"

namespace crewd::tools {
namespace {

constexpr std::string_view media_mark = "MEDIA:";
constexpr std::size_t most_attached_files = 100;

std::string without_white_space(std::string_view text) {
  std::string squeezed(text);
  std::erase_if(squeezed, [](char c) { return c == ' ' || c == '\n' || c == '\r' || c == '\t'; });
  return squeezed;
}

std::string_view without_quotes(std::string_view text) {
  const bool quoted = text.size() > 1 && text.front() == text.back() && std::string_view("`\"'").contains(text.front());
  return quoted ? text.substr(1, text.size() - 2) : text;
}

bool was_sent(store::Transaction& tx, const queue::Outbox& outbox, const agent::Turn& turn, std::string_view text) {
  const auto keys = tx.db().texts("SELECT letter FROM sent_in_turn WHERE turn = ?", {turn.key()});
  if (keys.empty()) return false;
  tx.run("DELETE FROM sent_in_turn WHERE turn = ?", {turn.key()});
  const std::string words = without_white_space(text);
  return std::ranges::any_of(keys, [&](const std::string& key) {
    const auto row = outbox.find(key);
    return row && row->delivery != queue::Delivery::parked && without_white_space(row->text) == words;
  });
}

}  // namespace

void TextAndFiles::attach(std::string_view path_or_link) {
  if (path_or_link.starts_with("https://") || path_or_link.starts_with("http://")) {
    text.append(text.empty() || text.ends_with('\n') ? "" : "\n").append(path_or_link).append("\n");
    return;
  }
  if (path_or_link.starts_with("file://")) path_or_link.remove_prefix(7);
  if (path_or_link.empty() || !excess.empty() || std::ranges::find(files, path_or_link) != files.end()) return;
  if (files.size() < most_attached_files) {
    files.emplace_back(path_or_link);
  } else {
    excess = phrases::too_many_files(most_attached_files, excerpt(path_or_link, 200));
  }
}

TextAndFiles unpack_media_lines(std::string_view text) {
  if (!text.contains(media_mark)) return {std::string(text)};
  TextAndFiles parcel;
  bool in_code = false;
  for (const std::string_view line : lines(text)) {
    const std::string_view bare = trim(line);
    if (bare.starts_with("```") || bare.starts_with("~~~")) in_code = !in_code;
    if (!in_code && bare.starts_with(media_mark) && bare != media_mark) {
      parcel.attach(without_quotes(trim(bare.substr(media_mark.size()))));
    } else {
      parcel.text.append(line).append("\n");
    }
  }
  parcel.text = std::string(trim(parcel.text));
  return parcel;
}

Result<permissions::Place> find_upload(const permissions::Boundary& boundary, const config::Account* account,
                                       std::string_view path) {
  auto place = boundary.resolve(path, permissions::Access::read);
  if (!place) return place;
  CREWD_TRY(const auto& file, place->open(O_RDONLY | O_NONBLOCK));
  struct stat status{};
  if (::fstat(file.get(), &status) != 0) return system_failure(path);
  if (!S_ISREG(status.st_mode)) return phrases::not_a_file.error(path);
  if (status.st_size == 0) return phrases::file_is_empty.error(path);
  if (account != nullptr && std::cmp_greater(status.st_size, account->max_file_bytes)) {
    return phrases::file_too_large.error(path, account->max_file_bytes);
  }
  return place;
}

queue::Outgoing upload_with(const queue::Outgoing& post, std::size_t number, const permissions::Place& file) {
  return {.key = fmt::format("{}:file:{}", post.key, number),
          .to = post.to,
          .agent = post.agent,
          .session = post.session,
          .hands_over = false,
          .file_root = file.root,
          .file = file.relative};
}

void note_sent(store::Transaction& tx, const agent::Turn& turn, std::string_view outbox_key) {
  tx.run("INSERT INTO sent_in_turn (turn, letter) VALUES (?, ?) ON CONFLICT DO NOTHING", {turn.key(), outbox_key});
}

agent::Outcome review_reply(store::Transaction& tx, const queue::Outbox& outbox,
                            const permissions::Boundaries& boundaries, const agent::Turn& turn,
                            agent::Outcome outcome) {
  queue::Outgoing& reply = outcome.reply;
  // A sub-agent borrows its parent's thread for approval cards alone.
  if (turn.session.is_subagent()) reply.text.clear();
  TextAndFiles parcel = reply.notice ? TextAndFiles{reply.text} : unpack_media_lines(reply.text);
  if (was_sent(tx, outbox, turn, parcel.text)) parcel.text.clear();
  reply.text = std::move(parcel.text);
  if (parcel.files.empty() || turn.agent() == nullptr || reply.to.conversation.empty()) return outcome;

  const chat::Language in = work::language_of(tx.db(), turn.first().work);
  const permissions::Boundary boundary = boundaries.of(turn);
  for (const std::string& path : parcel.files) {
    if (const auto file = find_upload(boundary, turn.config->find_account(reply.to.account), path)) {
      outcome.follow_ups.push_back(upload_with(reply, outcome.follow_ups.size() + 1, *file));
    } else {
      reply.text += phrases::not_attached(in, phrases::retell(in, file.error().message));
    }
  }
  if (!parcel.excess.empty()) reply.text += fmt::format("\n\n({})", phrases::retell(in, parcel.excess));
  reply.text = std::string(trim(reply.text));
  return outcome;
}

}  // namespace crewd::tools
