// Who can read a chat. A bot cannot list a group's members, but it can count them and ask about each person that it
// knows of. When those add up, the list is complete. Use from the event loop only.
#pragma once

#include <memory>

#include "api.hpp"

namespace crewd::telegram {

Task<Result<chat::Audience, Fault>> readers_of(std::shared_ptr<Api> api, std::string conversation);

}  // namespace crewd::telegram
