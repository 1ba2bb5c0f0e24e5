#include "crewd/intake/commands.hpp"

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/intake/command_syntax.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/phrases/commands.hpp"

namespace crewd::intake {

Commands::Commands() {
  add({.name = "help", .summary = phrases::help_does, .run = [this](auto& /*tx*/, auto& asked) {
         return help(asked);
       }});
}

std::string Commands::help(const Invocation& asked) const {
  const chat::Language in = asked.language;
  std::string text = asked.choices.empty() ? phrases::how_commands_start(in) : phrases::which_card(in);
  for (const std::string& choice : asked.choices) text += fmt::format("- `!{}`\n", trim(choice.substr(1)));
  if (!asked.choices.empty()) return text;
  for (const auto& [name, command] : commands_)
    text += phrases::command_line(in, trim(name + " " + command.usage), command.summary(in));
  return text;
}

void Commands::add(Command command) {
  std::string name = command.name;
  commands_.insert_or_assign(std::move(name), std::move(command));
}

std::optional<Invocation> Commands::parse_text(std::string_view text) const {
  auto spelling = spelt_as_command(text);
  if (!spelling || !commands_.contains(spelling->name)) return std::nullopt;
  return Invocation{.name = std::move(spelling->name), .argument = std::move(spelling->argument)};
}

std::optional<Invocation> Commands::parse(const chat::Message& message) const {
  if (message.sender.is_bot()) return std::nullopt;
  const std::string_view text = chat::after_mentions(message.text);
  if (auto invocation = parse_text(text)) return invocation;
  std::vector<std::string> meanings;
  for (const Shorthand& shorthand : shorthands_) {
    if (auto command = shorthand(message, text)) meanings.push_back(std::move(*command));
  }
  if (meanings.size() > 1) return Invocation{.name = "help", .choices = std::move(meanings)};
  return meanings.empty() ? std::nullopt : parse_text(meanings.front());
}

std::vector<chat::MenuItem> Commands::menu() const {
  std::vector<chat::MenuItem> items;
  items.reserve(commands_.size());
  for (const auto& [name, command] : commands_)
    items.push_back({name, command.usage, command.summary(chat::Language::english)});
  return items;
}

std::string Commands::run(store::Transaction& tx, const Invocation& invocation) const {
  if (on_run) tx.after_commit([this, invocation] { on_run(invocation); });
  return phrases::retell(invocation.language, commands_.at(invocation.name).run(tx, invocation));
}

}  // namespace crewd::intake
