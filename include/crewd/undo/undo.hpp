// Undo: snapshots of the folders that turns change, and putting a turn's changes back. Use from the event loop only.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "crewd/chat/language.hpp"
#include "crewd/intake/commands.hpp"
#include "crewd/permissions/boundary.hpp"
#include "crewd/queue/timers.hpp"
#include "crewd/undo/history.hpp"

namespace crewd::undo {

struct Request {
  enum class Action { undo, show, list };
  Action action = Action::undo;
  std::string id;  ///< Empty for the latest turn that has not been undone.
  bool force = false;
  std::string thread;  ///< As work::task_at() names it. Only its turns count; empty for all.
  chat::Language language = chat::Language::english;
};

/// From words such as "show 3fa9c1d2" or "force".
[[nodiscard]] Result<Request> read_request(std::string_view words);

class Undo {
 public:
  struct Needs {
    Scope& scope;
    Clock& clock;
    const config::Live& config;
    store::Writer& writer;
    queue::Outbox& outbox;
    queue::Timers& timers;
    intake::Commands& commands;
    permissions::Boundaries& boundaries;
    std::function<bool(std::string_view agent)> runs_commands;
  };

  /// Registers `!undo`, and watches the calls that change files.
  explicit Undo(const Needs& needs);
  ~Undo();
  Undo(const Undo&) = delete;
  Undo& operator=(const Undo&) = delete;

  void start();
  /// The answer is Markdown.
  Task<Result<std::string>> serve(Request request);
  /// Of the turns of a task, as work::task_of() names it. Oldest first.
  Task<std::vector<TurnChanges>> changes(std::string task);
  Task<Result<FileVersions>> versions(std::string id, std::string folder, std::string path);
  [[nodiscard]] agent::TurnObserver& observer();

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace crewd::undo
