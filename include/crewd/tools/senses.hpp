// Putting into words what a turn's model cannot take in: recordings, and pictures if it cannot see. The calls are
// charged to the turn. Use from the event loop only.
#pragma once

#include <functional>

#include "crewd/agent/budgets.hpp"
#include "crewd/config/senses.hpp"

namespace crewd::tools {

class Senses {
 public:
  /// The chat message that a file came with; empty for any other file.
  struct Source {
    std::string conversation;
    std::string message;
  };

  struct Needs {
    Clock& clock;
    store::Writer& writer;
    queue::Outbox& outbox;
    net::Client& http;
    model::Client& models;
    agent::Budgets& budgets;
    /// Counts words as the message's own, so that they are forgotten with it. False if it has been deleted.
    std::function<bool(store::Transaction&, const Source&, std::string_view)> attribute;
  };

  explicit Senses(Needs needs) : needs_(std::move(needs)) {}

  /// What the model is told of a recording; empty for any other file. A failure is also posted in the turn's thread.
  Task<std::string> hear(const agent::Turn& turn, const Source& source, const chat::File& file, std::string_view bytes);
  /// If the turn's model cannot see, takes out of `media` the pictures that another has described, and returns its
  /// words.
  Task<std::string> describe_unseen(const agent::Turn& turn, const Source& source, std::vector<model::Media>& media);
  /// Scales the pictures in another program's result, and then does the same.
  Task<> fit_pictures(const agent::Turn& turn, agent::ToolResult& result);

  /// One call beside the turn's own, with no tools. Returns the reply's text.
  Task<Result<std::string>> ask(const agent::Turn& turn, std::vector<config::Model> models, std::string_view system,
                                model::Entry question, Duration limit);

 private:
  struct Sound;
  Task<Result<std::string>> transcribe(const agent::Turn& turn, const Sound& sound);
  Task<Result<std::string>> ask_vendor(const agent::Turn& turn, const config::Transcriber& how, const Sound& sound);
  Task<Result<std::string>> run_program(const config::Snapshot& config, const config::Transcriber& how,
                                        const Sound& sound);
  Task<bool> can_see(const agent::Turn& turn);

  Needs needs_;
  /// Local programs run one at a time, since each takes every core.
  bool program_runs_ = false;
  Signal program_ended_;
};

}  // namespace crewd::tools
