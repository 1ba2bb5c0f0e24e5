// Files that people send: saved in the workspace, and shown to the model where they can be. Every file is accounted
// for in the model's input. Use from the event loop only.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "crewd/agent/turn.hpp"
#include "crewd/chat/channel.hpp"
#include "crewd/tools/senses.hpp"
#include "crewd/work/audience.hpp"

namespace crewd::tools {

/// One path component, without characters that a shell, a terminal or a prompt would act on. Never empty.
[[nodiscard]] std::string safe_file_name(std::string_view name);

struct Receiver {
  Clock& clock;
  store::Writer& writer;
  work::Audiences& audiences;
  Senses* senses;  ///< May be null.
  Senses::Source source;
};

/// Fetches the files into `attachments/<message>/` in the workspace, or apart from it when the conversation is
/// private, and adds them to `input`.
Task<> receive_files(Receiver receiver, chat::Channel& channel, const agent::Turn& turn, std::string_view message,
                     std::span<const chat::File> files, model::Entry& input);

/// The same for the files of a wake.
Task<> receive_attachments(Receiver receiver, const chat::Channels& channels, const agent::Turn& turn,
                           const queue::Item& wake, model::Entry& input);

}  // namespace crewd::tools
