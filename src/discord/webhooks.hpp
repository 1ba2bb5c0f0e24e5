// The bot's webhook in each channel, through which an agent posts under its own name and icon. Use from the event loop
// only.
#pragma once

#include <optional>
#include <string>

#include "directory.hpp"

namespace crewd::discord {

/// Whether Discord takes it as a webhook's name.
[[nodiscard]] bool can_post_as(const chat::Persona& persona);

class Webhooks {
 public:
  explicit Webhooks(Directory& directory) : directory_(directory), paths_(directory.services.clock) {}

  /// "webhooks/<id>/<token>" for a channel or a thread's channel, made if need be. Empty where the bot may have none.
  Task<Result<std::string, Fault>> path_for(std::string channel);
  /// Somebody has deleted it.
  void lost(const std::string& channel);

 private:
  Task<Result<std::string, Fault>> find_or_make(std::string channel);
  [[nodiscard]] std::string outer(const std::string& channel) const;

  Directory& directory_;
  platform::Cache<std::string> paths_;
};

}  // namespace crewd::discord
