// The whole path of a message in one process, with simulated time: a real config, store, intake, runner and sender
// between a FakeChat and a FakeModel. The agents cos, cto, builder, ko and ops are bound to the channels below.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "crewd/agent/pipeline.hpp"

#include "support/fake_chat.hpp"
#include "support/fake_model.hpp"
#include "support/loop.hpp"
#include "support/scratch.hpp"

namespace crewd::test {

inline constexpr const char* hq_channel = "C0TESTHQ1";
inline constexpr const char* cto_channel = "C0TESTCTO";
inline constexpr const char* build_channel = "C0TESTBLD";
inline constexpr const char* know_channel = "C0TESTKNW";
inline constexpr const char* ops_channel = "C0TESTOPS";
inline constexpr const char* owner = "U0OWNER01";

/// One run of the gateway.
using Process = agent::Pipeline;

class CrewRig {
 public:
  CrewRig();
  ~CrewRig();

  /// Also after stop(). Runs until nothing is ready.
  void start();
  /// Ends every job where it stands.
  void stop();
  /// The owner writes, and whatever needs no time happens. While stopped, only the platform has the message.
  chat::Message say(std::string channel, std::string text, std::string thread = {});
  chat::Message follow_up(const chat::Message& root, std::string text);
  [[nodiscard]] std::vector<std::string> replies_to(const chat::Message& message) const;
  [[nodiscard]] std::filesystem::path workspace(std::string_view agent) const;

  Loop loop;
  Scratch home;
  std::shared_ptr<FakeChat> chat = std::make_shared<FakeChat>("default", loop);
  FakeModel model{loop};
  std::unique_ptr<Process> gateway;

  // Set these before start().
  std::string openclaw;  ///< JSON5 to merge over the crew's openclaw.json.
  std::string crewd;     ///< crewd.json.
  std::vector<store::Schema> schemas;
  /// Adds the features under test, at each start.
  std::function<void(Process&)> wire;

 private:
  [[nodiscard]] std::shared_ptr<const config::Snapshot> load_config() const;
};

}  // namespace crewd::test
