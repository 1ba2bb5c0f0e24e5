#include "manifest.hpp"

#include <span>

#include <nlohmann/json.hpp>

#include "crewd/base/embedded.hpp"
#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/net/url.hpp"

namespace crewd::slack {

std::span<const EmbeddedFile> manifest_files();

namespace {

constexpr std::size_t max_app_name = 35;

/// A bot's handle may hold only a-z, 0-9, "-", "_" and ".".
std::string handle_for(std::string_view name) {
  std::string handle = replace_all(lower(name), " ", "-");
  std::erase_if(handle,
                [](char c) { return !std::string_view("abcdefghijklmnopqrstuvwxyz0123456789-_.").contains(c); });
  return handle.find_first_not_of("-_.") == std::string::npos ? "crew" : handle;
}

}  // namespace

Result<Manifest> manifest(std::string_view bot_name) {
  const std::string_view name = trim(bot_name);
  const std::size_t characters = count_characters(name);
  if (characters == 0 || characters > max_app_name) {
    return fail("a Slack app's name takes 1 to {} characters, and \"{}\" has {}", max_app_name, name, characters);
  }
  Json json = parse_json_or_null(manifest_files().front().content);
  json["display_information"]["name"] = std::string(name);
  json["features"]["bot_user"]["display_name"] = handle_for(name);
  return Manifest{
      .json = to_text(json, 2),
      .create_link = "https://api.slack.com/apps?new_app=1&manifest_json=" + net::url_encode(to_text(json))};
}

}  // namespace crewd::slack
