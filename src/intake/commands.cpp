#include "crewd/intake/commands.hpp"

#include "crewd/chat/mentions.hpp"
#include "crewd/intake/command_syntax.hpp"

namespace crewd::intake {

Commands::Commands() {
  add({.name = "help", .summary = "list these commands", .run = [this](store::Transaction&, const Invocation&) {
         std::string text = "Commands start with `!`, or with `/` after a mention:\n";
         for (const auto& [name, command] : commands_) {
           text +=
               fmt::format("- `!{}{}{}`: {}\n", name, command.usage.empty() ? "" : " ", command.usage, command.summary);
         }
         return text;
       }});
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
  for (const Shorthand& shorthand : shorthands_) {
    if (const auto command = shorthand(message, text)) return parse_text(*command);
  }
  return std::nullopt;
}

std::vector<chat::MenuItem> Commands::menu() const {
  std::vector<chat::MenuItem> items;
  items.reserve(commands_.size());
  for (const auto& [name, command] : commands_) items.push_back({name, command.usage, command.summary});
  return items;
}

std::string Commands::run(store::Transaction& tx, const Invocation& invocation) const {
  if (on_run) tx.after_commit([this, invocation] { on_run(invocation); });
  return commands_.at(invocation.name).run(tx, invocation);
}

}  // namespace crewd::intake
