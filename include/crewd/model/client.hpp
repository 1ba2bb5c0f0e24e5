// Asking a model, with retries and fallbacks. Use from the event loop only. Cancelling makes no further call.
#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "crewd/base/clock.hpp"
#include "crewd/base/result.hpp"
#include "crewd/config/model.hpp"
#include "crewd/model/conversation.hpp"
#include "crewd/net/http.hpp"

namespace crewd::model {

/// What a vendor's error says that a model can take.
struct Limits {
  std::optional<std::int64_t> context_tokens;
  std::optional<std::int64_t> max_tokens;
};

/// What a vendor's program must know of the turn that asks.
struct Asker {
  /// Names the conversation that the request carries on; empty when none will follow it.
  std::string session;
  std::string workspace;
  bool for_owner = true;  ///< An owner has asked for the work.
  std::string begun_by;   ///< The model whose calls the turn has run; empty before its first.
};

/// What it refers to must outlive the call. Equal requests are sent as equal bytes.
struct Request {
  std::string_view system;
  std::span<const ToolSpec> tools;
  /// Every call is followed by its result, and the last entry is not the assistant's.
  std::span<const Entry> entries;
  /// The same for requests that share a prefix.
  std::string_view cache_key;
  /// Gets this attempt's whole text so far. A retry starts again from nothing.
  std::function<void(std::string_view)> on_text;
  /// Gets the limits that errors have revealed, for one of the models given.
  std::function<void(const config::Model&, const Limits&)> on_limits;
  /// Gets the reason for each failed attempt, as the log has it.
  std::function<void(std::string_view)> on_error;
  Asker asker;
};

enum class Stop { finished, length, refused };

struct Reply {
  /// Has no calls unless the model finished.
  Entry entry;
  Stop stop = Stop::finished;
  std::size_t answered_by = 0;  ///< Its place among the models given.
  Usage usage;
  /// The part of `usage` that went on garbled replies before this one.
  std::int64_t discarded_tokens = 0;
  std::optional<double> cost;  ///< US dollars, where prices are known.
};

enum class Failure {
  // The caller can repair these, so they are returned at once.
  overflow,    ///< The conversation is too long.
  bad_replay,  ///< Entry::replay was refused.
  bad_media,   ///< The media are too large or unreadable.
  // These are returned once every model has failed.
  unusable,
  auth,
  billing,
  throttled,
  over_minute_limit,  ///< The request alone is more than the account may use in a minute.
  unavailable,
  rejected,
};

/// A subscription has been used up for now.
struct UsageLimit {
  std::string program;  ///< "Claude Code"
  Time until;
  bool is_reset = false;  ///< The vendor has named `until`. Otherwise it is only when to try again.
};

struct Fault {
  Failure kind = Failure::unavailable;
  /// One short line for people, in our own words. The vendor's text goes to the log.
  std::string message;
  std::size_t model = 0;  ///< Its place among the models given.
  std::optional<UsageLimit> limit;
};

class Client {
 public:
  virtual ~Client() = default;
  /// Tries `models` in order.
  virtual Task<Result<Reply, Fault>> ask(std::span<const config::Model> models, const Request& request) = 0;
  /// The model with what its server reports and what its errors have revealed. Never fails, and seldom waits.
  virtual Task<config::Model> describe(config::Model model) { co_return model; }
  /// The same with what is known so far, for those who cannot wait.
  virtual config::Model known(config::Model model) { return model; }
  /// Remembers limits for the next describe(), also across restarts.
  virtual void learn(const config::Model& /*model*/, Limits /*limits*/) {}
};

[[nodiscard]] std::unique_ptr<Client> make_client(net::Client& http, Clock& clock);

}  // namespace crewd::model
