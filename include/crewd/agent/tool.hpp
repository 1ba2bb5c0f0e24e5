// Tools, and the box that decides which of them a turn gets. Use from the event loop only.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crewd/agent/turn.hpp"
#include "crewd/base/json.hpp"

namespace crewd::agent {

struct Call {
  const Turn& turn;
  const Json& arguments;  ///< An object.
  /// Unique, and the same when the call is repeated after a restart: use it to key inbox and outbox rows.
  std::string key;
};

/// Whether a step leaves the model nothing more to do. The turn then ends with no further model call, and the words
/// beside the calls are its reply. That holds for a reply's last call, unless one of its calls has failed or this one
/// has the argument `more`.
enum class Finishes {
  no,
  once_said,  ///< If the model has written words beside its calls: whoever waits has been told nothing yet.
  yes         ///< The step has posted its own result.
};

struct ToolResult {
  std::string text;  ///< Known secrets are masked before it is stored or sent.
  bool is_error = false;
  std::vector<model::Media> media;
  /// The turn ends here with no further model call, because it waits for something that will wake it.
  bool ends_turn = false;
  Finishes finishes = Finishes::no;
  /// When set, it gives the real result, inside the transaction that journals it. An error undoes its writes.
  /// The Call is still alive then.
  std::function<ToolResult(store::Transaction&)> commit;

  [[nodiscard]] static ToolResult error(std::string text) { return {.text = std::move(text), .is_error = true}; }
  [[nodiscard]] static ToolResult of(Result<std::string> result) {
    return result ? ToolResult{.text = std::move(*result)} : error(std::move(result.error().message));
  }
};

class Tool {
 public:
  virtual ~Tool() = default;
  [[nodiscard]] virtual const model::ToolSpec& spec() const = 0;
  /// Prompts know some tools by a second name.
  [[nodiscard]] virtual bool answers_to(std::string_view name) const { return name == spec().name; }
  [[nodiscard]] virtual bool offered(const Turn& /*turn*/) const { return true; }
  /// Whether its schema is left out of requests, until the model looks for it with `tool_search`.
  [[nodiscard]] virtual bool on_demand(const Turn& /*turn*/) const { return false; }
  /// Whether running it again after a crash is harmless. Otherwise the model is told that the outcome is unknown.
  [[nodiscard]] virtual bool repeatable(const Json& /*arguments*/) const { return false; }
  /// Whether the call waits for something, so that making it many times over is no sign of a loop.
  [[nodiscard]] virtual bool polls(const Json& /*arguments*/) const { return false; }
  /// Whether a call can change a file that the agent chooses, so that its role files must be watched meanwhile.
  [[nodiscard]] virtual bool changes_files() const { return false; }
  /// Cancelled when the turn is stopped.
  virtual Task<ToolResult> run(const Call& call) = 0;
};

using Tools = std::vector<std::shared_ptr<Tool>>;

/// What a StoreTool tells the model. Plain text converts to it.
struct Step {
  // NOLINTNEXTLINE(google-explicit-constructor)
  Step(std::string told, Finishes ending = Finishes::no) : text(std::move(told)), finishes(ending) {}
  std::string text;
  Finishes finishes;
};

/// A tool that does all its work in the transaction that journals its result, and so is safe to repeat.
struct StoreTool {
  model::ToolSpec spec;
  std::string_view second_name;
  std::function<bool(const Turn&)> offered;  ///< Unset for every turn.
  std::function<bool(const Turn&)> on_demand;
  std::function<Result<Step>(store::Transaction&, const Call&)> act;
};

class Toolbox {
 public:
  /// Tools that are only known at run time, such as an MCP server's.
  using Source = std::function<Task<Tools>(const Turn&)>;
  using Filter = std::function<bool(const Turn&, const Tool&)>;

  void add(std::shared_ptr<Tool> tool) { tools_.push_back(std::move(tool)); }
  void add(StoreTool tool);
  void add_source(Source source) { sources_.push_back(std::move(source)); }
  void add_filter(Filter filter) { filters_.push_back(std::move(filter)); }

  /// In a stable order. A turn is offered these, and can run no others.
  Task<Tools> for_turn(const Turn& turn) const;
  /// As Tool::changes_files(). A tool from a source may do anything.
  [[nodiscard]] bool changes_files(std::string_view name) const;

 private:
  Tools tools_;
  std::vector<Source> sources_;
  std::vector<Filter> filters_;
};

}  // namespace crewd::agent
