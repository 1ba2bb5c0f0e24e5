// A server, its channels and its members, and what each member may do where. Pure functions.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "crewd/base/json.hpp"

namespace crewd::discord {

using Rights = std::uint64_t;

namespace right {
inline constexpr Rights administer = Rights{1} << 3;
inline constexpr Rights manage_channels = Rights{1} << 4;
inline constexpr Rights react = Rights{1} << 6;
inline constexpr Rights view = Rights{1} << 10;
inline constexpr Rights send = Rights{1} << 11;
inline constexpr Rights embed = Rights{1} << 14;
inline constexpr Rights attach = Rights{1} << 15;
inline constexpr Rights read_history = Rights{1} << 16;
inline constexpr Rights manage_webhooks = Rights{1} << 29;
inline constexpr Rights create_threads = Rights{1} << 35;
inline constexpr Rights send_in_threads = Rights{1} << 38;
}  // namespace right

/// What Discord calls a channel, which includes threads and DMs.
struct Place {
  enum class Kind { text, forum, voice, thread, private_thread, direct, other };
  struct Overwrite {
    std::string id;  ///< Of a role or a member. The role that everyone has goes by the server's id.
    Rights allow = 0;
    Rights deny = 0;
  };

  std::string id;
  Kind kind = Kind::other;
  std::string name;
  std::string guild;
  std::string parent;  ///< A thread's channel.
  std::string person;  ///< Whom a DM is with, or who started a thread.
  std::vector<Overwrite> overwrites;
  std::string tag;  ///< For our posts, in a forum that requires one.
  // These two are current only when the place has just been listed.
  std::string latest;
  std::int64_t replies = 0;

  [[nodiscard]] bool is_thread() const { return kind == Kind::thread || kind == Kind::private_thread; }
  [[nodiscard]] bool has_threads() const { return kind == Kind::text || kind == Kind::forum; }
};

struct Guild {
  struct Role {
    Rights rights = 0;
    std::string bot;  ///< The bot that Discord made it for, if any.
  };

  std::string id;
  std::string name;
  std::string owner;
  std::map<std::string, Role, std::less<>> roles;
};

struct Member {
  std::string id;
  std::vector<std::string> roles;
  bool is_bot = false;
};

/// `guild` stands in where Discord leaves the server out.
[[nodiscard]] Place read_place(const Json& channel, const std::string& guild = {});
[[nodiscard]] Guild read_guild(const Json& guild);
[[nodiscard]] Member read_member(const Json& member);

/// None where the member cannot see the channel. For a thread, ask about its channel.
[[nodiscard]] Rights rights_of(const Member& member, const Guild& guild, const Place& channel);

}  // namespace crewd::discord
