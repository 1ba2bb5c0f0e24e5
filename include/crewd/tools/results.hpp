// Results: a person gets the file, and not its path on the gateway's machine.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "crewd/queue/outbox.hpp"

namespace crewd::tools {

/// Starts the outbox key of each upload below.
inline constexpr std::string_view result_prefix = "result:";

/// The files beneath `folder` that the text names by path, or by the path of a folder that holds only a few. They are
/// relative to `folder`, and each file's path in the text becomes its name. Links, empty files, those over
/// `most_bytes` and those in a git checkout stay as they are written. `alias` is another spelling of the folder.
[[nodiscard]] std::vector<std::filesystem::path> take_named_files(std::string& text,
                                                                  const std::filesystem::path& folder,
                                                                  std::size_t most_bytes, std::string_view alias = {});

/// The upload that follows a post. One version of a file is sent to a thread once, however often it is named.
[[nodiscard]] queue::Outgoing result_upload(const queue::Outgoing& post, const std::filesystem::path& folder,
                                            const std::filesystem::path& file);

/// Both, for a post that is about to be queued: returns what to queue after it. The local chat keeps its paths.
[[nodiscard]] std::vector<queue::Outgoing> attach_results(const config::Snapshot& config, queue::Outgoing& post,
                                                          const std::filesystem::path& folder,
                                                          std::string_view alias = {});

}  // namespace crewd::tools
