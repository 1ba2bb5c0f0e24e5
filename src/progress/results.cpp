#include "results.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/permissions/inert.hpp"
#include "crewd/phrases/posting.hpp"
#include "crewd/phrases/progress.hpp"
#include "crewd/tools/results.hpp"
#include "crewd/work/language.hpp"

#include "records.hpp"

namespace crewd::progress {
namespace {

constexpr std::string_view task_folder_alias = "$TASK_DIR";
constexpr int most_files_made_up = 3;
constexpr int posts_searched_for_result = 50;
constexpr std::size_t longest_retold_result = 3000;

}  // namespace

void attach_named_files(const agent::Turn& turn, agent::Outcome& outcome) {
  const auto folder = agent::task_folder(turn.config->paths, turn.task);
  for (queue::Outgoing& upload : tools::attach_results(*turn.config, outcome.reply, folder, task_folder_alias)) {
    const auto is_same = [&](const queue::Outgoing& other) {
      return other.file_root / other.file == upload.file_root / upload.file;
    };
    if (std::ranges::none_of(outcome.follow_ups, is_same)) outcome.follow_ups.push_back(std::move(upload));
  }
}

void note_made_files(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome,
                     const crew::TaskRecord& task) {
  const auto closeout = crew::find_closeout(tx.db(), task.closeout);
  const bool closes = closeout && closeout->turn == turn.key();
  if (!closes && !task.under_way()) return;
  std::vector<queue::Outgoing> uploads;
  if (closes) {
    queue::Outgoing named{.to = task.thread, .text = closeout->result};
    uploads = tools::attach_results(*turn.config, named, agent::task_folder(turn.config->paths, turn.task),
                                    task_folder_alias);
  }
  std::ranges::copy_if(outcome.follow_ups, std::back_inserter(uploads),
                       [](const auto& post) { return !post.file.empty(); });
  for (const queue::Outgoing& upload : uploads) {
    note_file(tx, {work::payer_of(tx.db(), task.work), task.work, upload.file_root, upload.file});
  }
}

void Results::say_if_lost(store::Transaction& tx, const queue::OutboxRow& upload) {
  if (upload.delivery != queue::Delivery::parked || !upload.key.starts_with(tools::result_prefix)) return;
  const auto quoted = [](std::string_view text) { return permissions::code_span(permissions::inert(text)); };
  outbox_.add(tx, {.key = "lost:" + upload.key,
                   .to = upload.to,
                   .text = phrases::result_not_sent(chat::language_for(tx.db(), upload.to),
                                                    quoted(upload.file.filename().native()), quoted(upload.error),
                                                    quoted((upload.file_root / upload.file).native())),
                   .notice = true});
}

void Results::make_up(store::Transaction& tx, const Outline& outline) {
  const work::Work& root = outline.front().work;
  if (!root.by_person || root.quiet || outline.front().standing == Standing::stopped) return;
  for (const Part& part : outline) {
    if (part.depth == 1 && part.work.kind == work::Kind::delegation && part.standing == Standing::done)
      retell_if_untold(tx, root, part.work);
  }
  if (root.thread.account == config::local_account) return;
  for (const MadeFile& made : files_of(tx.db(), root.id, most_files_made_up)) {
    std::error_code ignored;
    const work::Work maker = work::find(tx.db(), made.work).value_or(work::Work{});
    if (maker.state != work::State::done || !std::filesystem::exists(made.file_root / made.file, ignored) ||
        !audiences_.may_show(tx, made.work, root.thread)) {
      continue;
    }
    outbox_.add(tx, tools::result_upload({.to = root.thread, .agent = root.agent, .session = root.session},
                                         made.file_root, made.file));
  }
}

void Results::retell_if_untold(store::Transaction& tx, const work::Work& root, const work::Work& delegation) {
  store::Database& db = tx.db();
  const auto task = crew::latest_task(db, delegation.session);
  const auto closeout = task && task->work == delegation.id ? crew::find_closeout(db, task->closeout) : std::nullopt;
  if (!closeout) return;
  const auto is_later = [&](const chat::HistoryRow& row) {
    return row.author == chat::Author::agent && row.at >= closeout->at;
  };
  const auto posts = history_.between(root.thread, 0, history_.latest_sequence(), posts_searched_for_result);
  if (std::ranges::any_of(posts, is_later) || !audiences_.may_show(tx, delegation.id, root.thread)) return;
  const std::string result =
      abridge(closeout->result.empty() ? closeout->title : closeout->result, longest_retold_result);
  queue::Outgoing post{.key = fmt::format("closeout:{}:result", closeout->id),
                       .to = root.thread,
                       .text = phrases::result_of(work::language_of(db, root.id), delegation.agent, result),
                       .notice = true};
  const auto config = config_.get();
  const auto folder = agent::task_folder(config->paths, work::task_of(db, root.id));
  const auto uploads = tools::attach_results(*config, post, folder, task_folder_alias);
  if (!outbox_.add(tx, post)) return;
  for (const queue::Outgoing& upload : uploads) outbox_.add(tx, upload);
}

}  // namespace crewd::progress
