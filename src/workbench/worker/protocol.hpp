// What the gateway and a worker say over their link.
//
//   The gateway opens a stream with a RunRequest. Its bytes are the command's input and output. The worker closes it
//   with a RunOutcome; when the gateway closes it, the command is killed.
//
//   With a worker on another machine it also opens one stream for each exchange of files, with `files_header` and a
//   Sharing. The first comes before any command. See copy.hpp.
//
//   The worker opens one stream with `status_header` as soon as it is ready, and writes '1' or '0' there whenever it
//   comes to have processes, or to have none. It opens another for each connection to a port that it was told to
//   listen on, with that port's number.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "crewd/base/describe.hpp"

namespace crewd::workbench {

/// The number is the protocol's, so that a gateway does not take a newer program on the disk for its own worker.
inline constexpr std::string_view status_header = "status 1";
inline constexpr std::string_view files_header = "files ";
/// Further connections wait their turn.
inline constexpr std::size_t most_tunnels = 128;

struct RunRequest {
  std::vector<std::string> arguments;    ///< The first is the program's path.
  std::vector<std::string> environment;  ///< "NAME=value"
  std::string directory;
  bool input = false;     ///< Otherwise it reads /dev/null.
  bool terminal = false;  ///< It gets one of its own, which is its input too.
  /// Those on loopback that lead to the gateway from now on. The command does not start without the first.
  std::vector<std::uint16_t> ports;
  /// From now on, for all that the worker runs. 0 is none.
  std::int64_t memory_mb = 0;
  std::int64_t processes = 0;
};
BOOST_DESCRIBE_STRUCT(RunRequest, (), (arguments, environment, directory, input, terminal, ports, memory_mb, processes))

struct RunOutcome {
  int code = 0;       ///< The exit code, or 128 plus the signal.
  std::string error;  ///< Why it did not start, or did not end by itself.
};
BOOST_DESCRIBE_STRUCT(RunOutcome, (), (code, error))

}  // namespace crewd::workbench
