// channels.feishu: the keys that are Feishu's own.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "crewd/config/layers.hpp"

namespace crewd::feishu {

inline constexpr config::Token app_id_token{.key = "appId",
                                            .flag = "--app-id",
                                            .variable = "FEISHU_APP_ID",
                                            .prefix = "cli_",
                                            .exclusive = true,
                                            .question = "App ID"};
inline constexpr config::Token app_secret_token{
    .key = "appSecret", .flag = "--app-secret", .variable = "FEISHU_APP_SECRET", .question = "App Secret"};

struct WebhookSettings {
  std::string host = "127.0.0.1";
  std::uint16_t port = 3000;
  std::string path = "/feishu/events";
  std::string verification_token;
  std::string encrypt_key;
  bool operator==(const WebhookSettings&) const = default;
};

enum class Render { automatic, raw, card };

struct Settings {
  Render render = Render::automatic;
  bool typing = true;
  bool looks_up_names = true;
  std::optional<WebhookSettings> webhook;  ///< Unset for the long connection.
};

[[nodiscard]] const Settings& settings_of(const config::Account& account);

/// "feishu", "lark" or a URL, as the base URL. Empty for anything else.
[[nodiscard]] std::string url_of_domain(std::string_view domain);

// As the hooks of config::Platform.
void read_usual_rules(const config::Layers& layers, config::Account& account, config::ChannelRules& rules);
void read_group(const config::Layers& layers, const config::Setting& entry, config::ChannelRules& rules);
Result<> read_settings(const config::Layers& layers, const config::Environment& environment, config::Account& account);

}  // namespace crewd::feishu
