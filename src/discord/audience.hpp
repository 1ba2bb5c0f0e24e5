// Who can read a conversation. Use from the event loop only.
#pragma once

#include "directory.hpp"

namespace crewd::discord {

/// Exact where Discord lists the server's members, which needs the Server Members intent. Otherwise a private
/// channel's roles stand for their holders, and of the people only those are named whom the config names.
Task<Result<chat::Audience, Fault>> audience_of(Directory& directory, std::string conversation);

}  // namespace crewd::discord
