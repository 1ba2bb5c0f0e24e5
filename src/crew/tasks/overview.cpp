#include "overview.hpp"

#include "crewd/base/text.hpp"
#include "crewd/base/zones.hpp"
#include "crewd/crew/search.hpp"
#include "crewd/intake/records.hpp"

namespace crewd::crew {
namespace {

/// Of each state.
constexpr int most_tasks_considered = 200;
constexpr std::size_t most_open_shown = 40;
constexpr std::size_t most_closed_shown = 8;
constexpr std::size_t most_found_shown = 5;
constexpr std::size_t longest_closeout_shown = 1500;
constexpr std::size_t longest_note_shown = 200;
constexpr int messages_searched_for_name = 20;

/// An id is given only as a mention, which a chat shows as a name.
std::string conversation_text(store::Database& db, const chat::Address& thread) {
  const chat::Conversation known = intake::known_conversation(db, thread.conversation);
  if (!known.name.empty()) return "#" + known.name;
  if (known.kind != chat::Kind::direct) return fmt::format("<#{}>", known.id);
  const auto said = chat::History(db).between(thread, 0, INT64_MAX, messages_searched_for_name);
  const auto person = std::ranges::find(said.rbegin(), said.rend(), chat::Author::person, &chat::HistoryRow::author);
  if (person == said.rend()) return "a DM";
  return person->sender_name.empty()
             ? fmt::format("a DM with <@{}>", person->sender)
             : fmt::format("a DM with {} (<@{}>)", excerpt(person->sender_name, 80), person->sender);
}

std::string place_text(store::Database& db, const chat::Address& thread) {
  if (thread.conversation.empty()) return {};
  return fmt::format(", in {}{}", conversation_text(db, thread),
                     thread.thread.empty() ? "" : " thread " + thread.thread);
}

std::string state_text(const TaskRecord& task) {
  if (task.state != TaskState::open || task.awaiting == Awaiting::nobody)
    return replace_all(name(task.state), "_", " ");
  return task.awaiting == Awaiting::person ? "waits for a person's answer" : "waits for its delegator's answer";
}

std::string task_line(store::Transaction& tx, const TaskRecord& task) {
  return fmt::format(R"(- {} "{}", TID:{}: {}, {}, {} ago{})", name(task.type), task.title, task.tid, task.agent,
                     state_text(task), describe(tx.now() - task.updated_at), place_text(tx.db(), task.thread));
}

/// Its result, why it has stopped, or how far it has got.
std::string latest_word_on(store::Database& db, const TaskRecord& task) {
  std::string word = task.note;
  if (const auto closeout = find_closeout(db, task.closeout); word.empty() && closeout) word = closeout->result;
  if (const auto checkpoint = find_checkpoint(db, task.checkpoint); word.empty() && checkpoint)
    word = checkpoint->blocked.empty() ? checkpoint->completed : "Blocked: " + checkpoint->blocked;
  return word.empty() ? "" : ". " + excerpt(word, longest_note_shown);
}

std::string overview_section(std::string_view title, std::vector<std::string> items, std::size_t most) {
  if (items.empty()) return fmt::format("{}: nothing.\n", title);
  const std::size_t total = items.size();
  items.resize(std::min(total, most));
  return fmt::format("{}:\n{}\n{}", title, join(items, "\n"), total > most ? "- and more: use search\n" : "");
}

std::string withheld_note(int withheld) {
  return withheld == 0 ? "" : fmt::format("{} in private conversations are left out.", withheld);
}

}  // namespace

bool Overview::may_see(store::Transaction& tx, const agent::Turn& turn, const chat::Address& thread) const {
  if (!turn.visitor.empty()) return thread.conversation == turn.visitor;
  return audiences_.may_read(tx, turn.first().work, thread).has_value();
}

bool Overview::may_see(store::Transaction& tx, const agent::Turn& turn, const TaskRecord& task) const {
  const work::Id reader = turn.first().work;
  return may_see(tx, turn, task.thread) && (task.work == 0 || audiences_.may_read(tx, reader, task.work)) &&
         (task.session.empty() || audiences_.may_read_session(tx, reader, task.session, task.thread));
}

std::string Overview::list(store::Transaction& tx, const agent::Turn& turn) const {
  int withheld = 0;
  std::vector<std::string> for_people;
  for (const Waiting& one : waiting ? waiting(tx.db(), tx.now()) : std::vector<Waiting>()) {
    if (may_see(tx, turn, one.thread.conversation.empty() ? work::owners_only() : one.thread)) {
      for_people.push_back(fmt::format("- {}, for {}{}", excerpt(one.what, 2 * longest_note_shown),
                                       describe(tx.now() - one.since), place_text(tx.db(), one.thread)));
    } else {
      ++withheld;
    }
  }
  const auto lines_for = [&](std::initializer_list<TaskState> states, std::size_t most) {
    std::vector<std::string> shown;
    for (const TaskState state : states) {
      for (const TaskRecord& task : tasks_in(tx.db(), state, {.limit = most_tasks_considered})) {
        if (shown.size() > most) break;
        if (!task.under_way() && task.type == TaskType::query) continue;
        if (may_see(tx, turn, task)) {
          shown.push_back(task_line(tx, task) + latest_word_on(tx.db(), task));
        } else {
          withheld += task.under_way() ? 1 : 0;
        }
      }
    }
    return shown;
  };
  using enum TaskState;
  std::string text = overview_section("Waiting for a person", std::move(for_people), most_open_shown);
  text += overview_section("Under way", lines_for({stalled, in_review, open}, most_open_shown), most_open_shown);
  text += overview_section("Closed lately", lines_for({closed}, most_closed_shown), most_closed_shown);
  return text + withheld_note(withheld);
}

Result<std::string> Overview::search(store::Transaction& tx, const agent::Turn& turn, std::string_view query) const {
  if (trim(query).empty()) return fail("search needs query: a few words to look for.");
  // How many private tasks match would tell what is in them.
  const auto found =
      search_tasks(tx.db(), query, most_found_shown, [&](const TaskRecord& task) { return may_see(tx, turn, task); });
  std::string text = found.empty() ? "Nothing matches, among the tasks that can be read from here.\n" : "";
  for (const auto& [task, closeout] : found) {
    text += closeout ? fmt::format("{}, {}\n{}\n\n", task_line(tx, task),
                                   time_in(agent::zone_of(tx.db(), turn), closeout->at),
                                   abridge(closeout->text, longest_closeout_shown))
                     : fmt::format("{}{}\n{}\n\n", task_line(tx, task), latest_word_on(tx.db(), task),
                                   excerpt(task.objective, longest_note_shown));
  }
  if (!are_all_tasks_searched(tx.db())) text += "Older tasks are still being indexed, and were not searched.";
  return std::string(trim(text));
}

}  // namespace crewd::crew
