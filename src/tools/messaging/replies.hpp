// What happens to a turn's final text on account of messaging: its MEDIA: lines attach files, and it is not posted if
// the agent has just sent the same words to the same thread. Use from the event loop only.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/permissions/boundary.hpp"

namespace crewd::tools {

/// Words, and the paths of the files that go with them.
struct TextAndFiles {
  std::string text;
  std::vector<std::string> files;
  std::string excess;  ///< Says so, if files were left out for their number.

  /// A link stays in the text, where the chat shows it: nothing is fetched.
  void attach(std::string_view path_or_link);
};

/// Takes the MEDIA: lines out of a text, except those in code blocks.
[[nodiscard]] TextAndFiles unpack_media_lines(std::string_view text);

/// A file that the agent may read and the account can upload.
[[nodiscard]] Result<permissions::Place> find_upload(const permissions::Boundary& boundary,
                                                     const config::Account* account, std::string_view path);

/// The row that uploads a post's `number`th file, counted from 1, beneath it.
[[nodiscard]] queue::Outgoing upload_with(const queue::Outgoing& post, std::size_t number,
                                          const permissions::Place& file);

/// Notes that the turn has posted this outbox row where its reply will go.
void note_sent(store::Transaction& tx, const agent::Turn& turn, std::string_view outbox_key);

[[nodiscard]] agent::Outcome review_reply(store::Transaction& tx, const queue::Outbox& outbox,
                                          const permissions::Boundaries& boundaries, const agent::Turn& turn,
                                          agent::Outcome outcome);

}  // namespace crewd::tools
