// Moving files to and from Slack.
#pragma once

#include <string>

#include "api.hpp"

namespace crewd::slack {

/// The token goes only to Slack's own hosts or to the host of the account's API, whatever URL the file names.
/// A redirect to any other host is followed without it, and only to an address that web_fetch may reach.
Task<Result<std::string, Fault>> download_file(Api& api, chat::File file);

/// Shares the post's file where it is addressed, with `comment`. Slack tells no message id.
Task<Done> upload_file(Api& api, const chat::Post& post, std::string comment);

}  // namespace crewd::slack
