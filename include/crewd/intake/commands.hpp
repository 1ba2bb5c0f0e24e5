// Chat commands: `/stop`, `!stop`, or a button that stands for one. A command comes only from a person, bypasses the
// session's queue, and runs inside the transaction that accepts its message, so it happens once.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/chat/channel.hpp"
#include "crewd/phrases/phrase.hpp"
#include "crewd/queue/inbox.hpp"

namespace crewd::intake {

struct Invocation {
  std::string name;
  std::string argument;
  /// The message as it would have woken its agent: who sent it, the session, where to reply.
  queue::Wake wake;
  chat::Language language = chat::Language::english;
  /// The commands that a bare word could stand for, when there are several. `help` then asks which is meant.
  std::vector<std::string> choices;
};

struct Command {
  std::string name;
  std::string usage;  ///< "[name]"
  phrases::Phrase<> summary;
  /// Returns the reply, as Markdown; empty for none. Any cause in it is retold in the language of the thread.
  std::function<std::string(store::Transaction&, const Invocation&)> run;
};

class Commands {
 public:
  /// Given a person's message and its text without leading mentions, returns the command it stands for, if any.
  using Shorthand = std::function<std::optional<std::string>(const chat::Message&, std::string_view)>;

  Commands();
  Commands(const Commands&) = delete;
  Commands& operator=(const Commands&) = delete;

  void add(Command command);
  void add(Shorthand shorthand) { shorthands_.push_back(std::move(shorthand)); }

  /// Told of each command once it has been stored.
  std::function<void(const Invocation&)> on_run;

  /// Empty for ordinary text, which includes a slash or a bang before an unknown word.
  [[nodiscard]] std::optional<Invocation> parse(const chat::Message& message) const;
  std::string run(store::Transaction& tx, const Invocation& invocation) const;
  [[nodiscard]] std::vector<chat::MenuItem> menu() const;

 private:
  [[nodiscard]] std::optional<Invocation> parse_text(std::string_view text) const;
  [[nodiscard]] std::string help(const Invocation& asked) const;

  std::map<std::string, Command, std::less<>> commands_;
  std::vector<Shorthand> shorthands_;
};

}  // namespace crewd::intake
