// Keeps one account listening: it connects again and again with back-off, logs each trouble once, knows the account's
// status, and tells the Listener of every time in which events could have been missed. Use from the event loop only.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "crewd/platform/adapter.hpp"
#include "crewd/platform/fault.hpp"

namespace crewd::platform {

struct ConnectError {
  std::string why;
  bool needs_repair = false;  ///< Trying again will not help until somebody acts.
  std::optional<Duration> retry_after;
  bool still_up = false;  ///< An earlier connection goes on serving.

  [[nodiscard]] static ConnectError from(const Fault& failure) {
    return {failure.message, failure.needs_repair(), failure.retry_after};
  }
};

class Reconnector {
 public:
  /// Connects, calls up(), and returns when another connection is needed: with nothing if that can be made at once.
  using Serve = std::function<Task<std::optional<ConnectError>>()>;

  Reconnector(const Services& services, std::string account);

  /// `serve` is kept until the loop has ended, and must hold whatever owns this object.
  void start(Serve serve);
  /// Cuts the pause before the next attempt short. The caller ends the connection.
  void hurry();
  /// Cancels `serve`.
  void stop();
  Task<> stopped();
  [[nodiscard]] bool is_stopped() const { return stopped_; }

  /// Events arrive from now on, and Channel::identity() is known.
  void up();
  /// The platform proved at that time that it can reach us.
  void heard(Time at);
  /// Events arrive no more. It is implied when `serve` returns an error.
  void down();
  /// Events from that time on may have been lost, although the connection holds.
  void missed(Time since);
  /// Logs it, unless it is the same as the last, and shows it in status().
  void note(ConnectError error);

  [[nodiscard]] bool is_up() const { return up_; }
  [[nodiscard]] chat::Status status() const;
  [[nodiscard]] static Duration pause_after(const ConnectError& error, int earlier_failures);

 private:
  Task<> run(Serve serve);
  Task<> pause(Duration time);

  Services services_;
  std::string account_;
  std::optional<Job> job_;
  ConnectError last_error_;
  Time alive_at_;
  int times_up_ = 0;
  bool up_ = false;
  bool hurry_ = false;
  bool stopped_ = false;
  Signal hurried_;
};

}  // namespace crewd::platform
