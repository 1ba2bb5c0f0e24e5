// Files and images, in and out. Use from the event loop only.
#pragma once

#include <cstddef>
#include <string>

#include "api.hpp"
#include "compose.hpp"

namespace crewd::feishu {

/// The message that shows it: as an image or a voice note where Feishu takes it for one, and else as a file.
Task<Result<Body, Fault>> upload(Api& api, const std::string& name, const std::string& content);
[[nodiscard]] bool is_file(const Body& body);

Task<Result<std::string, Fault>> download_file(Api& api, chat::File file, std::size_t limit);

}  // namespace crewd::feishu
