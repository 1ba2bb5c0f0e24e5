// Progress: what a program has reported of its turn, cut into the replies of crewd's loop. It does no I/O.
#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/model/client.hpp"

namespace crewd::engines {

struct OpenCall {
  /// As a call of crewd's tool, where it is one or stands for one.
  model::ToolCall call;
  /// crewd runs it. Otherwise it is for a tool of the program's own, or for one that does not exist.
  bool ours = false;
  /// Of a file tool of the program's own.
  std::vector<std::string> files;
  /// What the driver needs to answer the program; null until the program asks.
  Json request;

  bool handed_out = false;
  /// Of an own tool: the program has been allowed to run it.
  bool allowed = false;
  /// Of crewd's tool.
  std::optional<model::Entry> result;
};

class Progress {
 public:
  // What a driver reports, in the order in which it happens.

  /// A response of the model begins, unless one is under way.
  void begin_response();
  void add_delta(std::string_view text) { draft_ += text; }
  void add_text(std::string_view text);
  /// The model has made a call. The program may ask for its calls in another order.
  void announce(model::ToolCall call, bool ours);
  void end_response(const model::Usage& usage);
  /// The program waits for a call's result, or for leave to run it.
  void request(OpenCall asked);
  /// The program has run a call itself.
  void report_result(model::Entry result);
  void end_turn(model::Stop stop) { ending_ = stop; }
  void fail(model::Fault fault) { ending_ = std::unexpected(std::move(fault)); }

  /// The next reply; empty when more has to happen first.
  [[nodiscard]] std::optional<Result<model::Reply, model::Fault>> next_reply();
  /// Whether only the end of the response holds a reply back.
  [[nodiscard]] bool has_requests() const;
  /// For a response that has broken off.
  void stop_waiting_for_response() { responding_ = false; }

  /// Whether these are the results of all the calls handed out, and the program can go on from them.
  [[nodiscard]] bool accepts(std::span<const model::Entry> results) const;
  void add_results(std::span<const model::Entry> results);
  /// Removes the calls that the program waits for and that have their result.
  [[nodiscard]] std::vector<OpenCall> take_answerable();

  [[nodiscard]] bool awaits_results() const;
  /// The call of an own tool that has been handed out and not yet allowed; else null.
  [[nodiscard]] OpenCall* own_call();
  /// Marks own_call() as running, and returns it.
  const OpenCall& allow();
  /// Whether the program asks for leave for a further call of an own tool.
  [[nodiscard]] bool wants_more_leave() const;
  /// What has come of all the calls allowed so far. Empty while one is running and the model has not gone on.
  [[nodiscard]] std::optional<model::Entry> take_report();
  [[nodiscard]] const std::string& draft() const { return draft_; }

 private:
  [[nodiscard]] OpenCall* find(std::string_view id);
  [[nodiscard]] std::vector<model::ToolCall> hand_out();

  std::vector<OpenCall> calls_;
  std::string draft_;
  /// What has been said and used since the last reply.
  model::Reply reply_;
  std::optional<Result<model::Stop, model::Fault>> ending_;
  bool responding_ = false;
  /// Words that were kept out of a reply. They are the answer if the model has nothing to add.
  std::string held_words_;
  /// The calls that have been allowed and not yet reported, with what has come of them.
  std::vector<std::pair<std::string, std::optional<model::Entry>>> running_;
};

}  // namespace crewd::engines
