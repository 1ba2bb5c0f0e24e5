// crewd forget
#include "crewd/base/text.hpp"
#include "crewd/terminal/prompt.hpp"

#include "../daemon.hpp"

namespace crewd::cli {
namespace {

constexpr std::size_t most_messages_shown = 20;

void print_list(std::string_view label, const std::vector<std::string>& items) {
  for (const std::string& item : items) print_field(std::exchange(label, ""), item);
}

/// False when there is nothing to remove.
bool print_removals(const Json& plan) {
  std::vector<std::string> messages;
  const auto& all = array_at(plan, "messages");
  for (const Json& each : std::span(all).first(std::min(all.size(), most_messages_shown))) {
    messages.push_back(
        fmt::format("{} from {}: {}", text_at(each, "id"), text_at(each, "sender"), text_at(each, "text")));
  }
  if (all.size() > messages.size()) messages.push_back(fmt::format("and {} more", all.size() - messages.size()));
  std::vector<std::string> rows;
  for (const auto& table : member(plan, "rows").items()) rows.push_back(to_text(table.value()) + " in " + table.key());
  const auto sessions = texts_at(plan, "sessions");
  const auto files = texts_at(plan, "files");
  const bool any = !messages.empty() || !rows.empty() || !sessions.empty() || !files.empty();
  print(any ? "To be removed\n" : "Neither the database nor the logs hold it.\n", Style::strong);
  print_list("Messages", messages);
  print_list("Sessions", sessions);
  if (!rows.empty()) print_field("Copies", join(rows, ", "));
  print_list("Files", files);
  return any;
}

void print_what_stays(const Json& plan) {
  print("\nNot removed: delete or edit these yourself\n", Style::strong);
  print_list("Backups", texts_at(plan, "backups"));
  print_list("Workspace", texts_at(plan, "workspaceFiles"));
  print_field("Elsewhere", "the chat platform's copy, what model providers were sent, the system's journal,");
  print_field("", "granted folders, and backups or exports outside the state folder");
}

Task<Outcome> forget_chosen(const Call& call) {
  Json body = Json::object();
  for (const std::string_view option : {"message", "--thread", "--session", "--text"}) {
    if (call.has(option)) body[std::string(option.substr(option.find_first_not_of('-')))] = call.text(option);
  }
  if (body.size() != 1) {
    co_return exit_with(Exit::Code::usage, "give one of a message's link or id, --thread, --session and --text.");
  }
  CREWD_CO_TRY(const auto& plan, co_await change_state(call, "forget", body));
  const bool any = print_removals(plan);
  print_what_stays(plan);
  if (!any) co_return Outcome();
  if (!call.has("--yes") && !terminal::confirms("\nRemove it for good?")) {
    print("\nNothing has been removed. To remove it, add --yes.\n");
    co_return Outcome();
  }
  body["remove"] = true;
  CREWD_CO_TRY(const auto& done, co_await change_state(call, "forget", body));
  const std::string& when = text_at(done, "finishesWhen");
  print(when.empty()
            ? "\nRemoved.\n"
            : fmt::format("\nNo model is sent it from now on. The gateway finishes removing it when {}.\n", when));
  co_return Outcome();
}

}  // namespace

void add_forget_verbs(Verbs& verbs) {
  verbs.push_back({.name = "forget",
                   .summary = "Remove a message, a thread, a session or a text from all that crewd keeps",
                   .options = {{"message", "A message's link or id", Takes::text},
                               {"--thread", "The link or id of any message in the thread", Takes::text},
                               {"--session", "A session's key", Takes::text},
                               {"--text", "Words to remove wherever they are, whoever wrote them", Takes::text},
                               {"--yes", "Remove it without asking"}},
                   .run = forget_chosen});
}

}  // namespace crewd::cli
