#include "crewd/config/platform.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/config/account.hpp"

namespace crewd::config {
namespace {

std::vector<const Platform*>& registered_platforms() {
  static std::vector<const Platform*> all;
  return all;
}

}  // namespace

std::string Platform::account_id(std::string_view key) const { return Platform::id(lower(trim(key))); }

std::string Platform::id(std::string_view written) const { return fmt::format("{}{}", id_prefix, bare(written)); }

std::string_view Platform::bare(std::string_view id) const {
  return id.substr(id.starts_with(id_prefix) ? id_prefix.size() : 0);
}

std::string Platform::session_name(const SessionPlace& place) const {
  const std::string top = fmt::format("{}:{}", place.is_group ? "group" : "channel", lower(bare(place.conversation)));
  return place.thread.empty() ? top : top + ":thread:" + place.thread;
}

std::optional<SessionPlace> Platform::session_place(std::string_view session_name) const {
  const auto parts = split(session_name, ':');
  if (parts.size() < 2 || (parts[0] != "channel" && parts[0] != "group")) return std::nullopt;
  return SessionPlace{.conversation = id(parts[1]),
                      .thread = std::string(parts.size() == 4 && parts[2] == "thread" ? parts[3] : ""),
                      .is_group = parts[0] == "group"};
}

void register_platforms(std::vector<const Platform*> all) { registered_platforms() = std::move(all); }

std::span<const Platform* const> platforms() { return registered_platforms(); }

const Platform* find_platform(std::string_view name) {
  const auto all = platforms();
  const auto found =
      std::ranges::find_if(all, [&](const Platform* each) { return equal_ignoring_case(each->name, name); });
  return found == all.end() ? nullptr : *found;
}

const Platform& platform_of(std::string_view account) {
  if (account == local_account) return local_platform();
  const Platform* named = find_platform(account.substr(0, account.find(':')));
  return named != nullptr && account.contains(':') ? *named : *platforms().front();
}

std::string any_platform(std::string_view PlatformFacts::* fact) {
  std::vector<std::string> each;
  for (const Platform* platform : platforms()) each.emplace_back(platform->*fact);
  const std::string last = each.back();
  each.pop_back();
  return each.empty() ? last : join(each, ", ") + " or " + last;
}

Result<MessageLink> read_message_link(std::string_view written) {
  std::vector<std::string> refusals;
  for (const Platform* platform : platforms()) {
    auto link = platform->message_link(written);
    if (link) return link;
    refusals.push_back(link.error().message);
  }
  return fail("{}", join(refusals, "\n"));
}

}  // namespace crewd::config
