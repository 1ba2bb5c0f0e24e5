// Which files a session has seen, by `read`, by writing them or in its prompt, and whether anyone else has changed them
// since. What changes while a call or a command of its own runs is its own, unless another session's file tool did it.
// Kept in memory, for the latest sessions. The hooks are for the event loop, and the rest for any thread.
#pragma once

#include <functional>
#include <list>
#include <mutex>

#include "crewd/agent/tool.hpp"
#include "crewd/base/files.hpp"

namespace crewd::tools {

class SeenFiles final : public agent::TurnObserver {
 public:
  explicit SeenFiles(const agent::Toolbox& tools) : tools_(tools) {}

  /// Set it before any turn runs.
  std::function<bool(const std::string& agent)> runs_commands;

  /// Call it before the file is read. Paths are real ones, with no link in them.
  void see(const std::string& session, const fs::path& file);
  /// Fails, in words for the model, if replacing the whole file would lose a change that the session has not seen.
  [[nodiscard]] Result<> check_current(const std::string& session, const fs::path& file);
  /// The session has changed or removed the file, so what others have seen of it is out of date.
  void changed(const std::string& session, const fs::path& file);

  void started(const agent::Turn& turn) override;
  void after_model(store::Transaction& tx, const agent::Turn& turn, const agent::ModelStep& step) override;
  void after_tool(store::Transaction& tx, const agent::Turn& turn, const model::ToolCall& call,
                  const model::Entry& result) override;
  void finished(store::Transaction& tx, const agent::Turn& turn, const agent::Outcome& outcome) override;

 private:
  struct Seen {
    std::string path;
    std::string stamp;
    bool outdated = false;
    bool in_prompt = false;  ///< The next turn sees it anew.
  };

  struct View {
    std::string session;
    std::vector<Seen> files;
    /// The last of the step's calls that can change files, until it has run.
    std::optional<std::string> last_writer;
    /// A command of its own may be running outside any call.
    bool lingers = false;

    void add(Seen file);
    void look_again();
  };

  View& view_of(const std::string& session);

  const agent::Toolbox& tools_;
  std::mutex mutex_;
  std::list<View> views_;  ///< The latest to be used comes first.
};

}  // namespace crewd::tools
