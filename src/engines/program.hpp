// Program: one run of a vendor's program, which holds one conversation in memory and stores none of it. It is asked as
// a model is: where it wants a tool, that is its reply, and it waits until the next request brings the result.
// A driver adds the program's protocol. Use from the event loop only.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <vector>

#include "crewd/engines/login.hpp"
#include "crewd/engines/pool.hpp"
#include "crewd/rpc/child.hpp"

#include "progress.hpp"

namespace crewd::engines {

template <class T = void>
using Attempt = Result<T, model::Fault>;

class Program {
 public:
  Program(Needs needs, config::Model model) : needs_(std::move(needs)), model_(std::move(model)) {}
  /// Stops the process.
  virtual ~Program();
  Program(const Program&) = delete;
  Program& operator=(const Program&) = delete;

  /// Whether the request carries on just what the program holds, with the same prompt, tools and settings.
  [[nodiscard]] bool can_go_on(const config::Model& model, const model::Request& request) const;
  /// The first request may hold any conversation. After a fault the program is of no further use.
  Task<Attempt<model::Reply>> ask(const model::Request& request);
  /// Lets the program run own_call(), and waits for what it reports.
  Task<agent::ToolResult> run_own_call();

  [[nodiscard]] const OpenCall* own_call() { return progress_.own_call(); }
  [[nodiscard]] bool awaits_results() const { return progress_.awaits_results(); }
  [[nodiscard]] bool has_exited() const { return child_ && child_->inbox().ended(); }
  [[nodiscard]] const config::Model& model() const { return model_; }
  [[nodiscard]] const config::Engine& engine() const { return *model_.engine; }

  /// Use a Program for this or for ask(), not for both.
  virtual Task<Attempt<bool>> is_signed_in() = 0;

 protected:
  /// Starts the process, with the request's prompt and tools.
  virtual Task<Attempt<>> open(const model::Request& request) = 0;
  /// Adds entries to the conversation, and has the model answer the last. No turn is under way.
  virtual Task<Attempt<>> tell(std::vector<model::Entry> entries) = 0;
  /// Reports a message of the program's to progress(), and returns the reply that is due at once, or null.
  virtual Json take(const Json& message) = 0;
  /// The message that answers a call's request: with its result, or for an own tool, with leave to run.
  [[nodiscard]] virtual Json answer(const OpenCall& open) const = 0;
  /// Whether it tells of no own call's result while another waits for leave.
  [[nodiscard]] virtual bool reports_calls_together() const { return false; }

  /// The user's own settings beat `variables`.
  [[nodiscard]] Launch launch(std::vector<std::string> arguments, Environment variables = {}) const;
  [[nodiscard]] Attempt<> start(Launch launch);
  [[nodiscard]] model::Fault fault(model::Failure kind, std::string_view what) const;
  [[nodiscard]] model::Fault signed_out() const;
  /// `reset` is in seconds since the epoch; 0 when the vendor has named none.
  [[nodiscard]] model::Fault usage_limit(std::int64_t reset) const;
  /// Waits for the next message. The error is for a process that has ended, or has been silent for too long.
  Task<Attempt<>> next_message();

  [[nodiscard]] const Needs& needs() const { return needs_; }
  /// A summary needs none, whatever the agent may have.
  [[nodiscard]] bool has_own_tools() const { return !workspace_.empty(); }
  [[nodiscard]] const std::string& workspace() const { return workspace_; }
  [[nodiscard]] rpc::Child& child() { return *child_; }
  [[nodiscard]] Progress& progress() { return progress_; }

  /// For a login whose use is not billed by the token.
  void set_on_plan(bool on_plan) { on_plan_ = on_plan; }

 private:
  Task<Attempt<>> begin(const model::Request& request);
  Task<Attempt<model::Reply>> await_reply(const model::Request& request);
  void send_answers();

  Needs needs_;
  config::Model model_;
  std::string workspace_;  ///< Where its own tools work.
  std::unique_ptr<rpc::Child> child_;
  Progress progress_;
  bool on_plan_ = false;
  std::string setup_;
  /// The fingerprint of each entry that the program holds.
  std::vector<std::string> held_;
};

[[nodiscard]] std::shared_ptr<Program> make_claude(Needs needs, config::Model model);
[[nodiscard]] std::shared_ptr<Program> make_codex(Needs needs, config::Model model);
[[nodiscard]] std::shared_ptr<Program> make_program(Needs needs, config::Model model);

/// A call's arguments as an object, whatever the model wrote.
[[nodiscard]] Json arguments_of(const model::ToolCall& call);
/// For a model that has both of these tools.
[[nodiscard]] std::string note_on_own_shell(std::string_view own, std::string_view ours);
/// The call of crewd's that a command on the host is judged as.
[[nodiscard]] model::ToolCall host_command(std::string id, const std::string& command, const std::string& folder);

}  // namespace crewd::engines
