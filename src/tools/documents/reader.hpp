// Running a program that turns a file into something a model can take. Use from the event loop only.
#pragma once

#include <optional>
#include <string>

#include "crewd/base/process.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::tools {

inline constexpr std::size_t most_reader_megabytes = 512;

struct ReaderOutput {
  std::string text;
  std::string errors;  ///< Their end, where the fatal one is.
  int code = 0;
};

/// What a confined reader's command is looked up in.
[[nodiscard]] config::Environment reader_environment(const config::Snapshot& config);
/// In a sandbox that shows the system's folders and crewd itself, with no network and a bound on memory.
[[nodiscard]] Result<Launch> confined_reader(const config::Snapshot& config, const std::vector<std::string>& command);
/// The program must take all of its input before it prints, and is killed once it has printed over `most_bytes`.
/// Empty when `limit` passed first. The error says why it could not start.
Task<Result<std::optional<ReaderOutput>>> run_reader(const Launch& launch, std::string_view input,
                                                     std::size_t most_bytes, Duration limit);

}  // namespace crewd::tools
