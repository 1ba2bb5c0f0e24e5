// An agent's profile is its cookies. The gateway keeps them, where no command can read them, and lends them to each
// browser: so several sessions can use them at once, on any machine.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/task.hpp"
#include "crewd/permissions/scratch.hpp"

namespace crewd::browser {

/// In DevTools' form, by what tells one from another.
using Cookies = std::map<std::string, Json>;

[[nodiscard]] inline fs::path profile_of(const permissions::AgentScratch& scratch) {
  return scratch.root / "cookies.json";
}

/// Saves what `change` makes of the profile, and returns that. It blocks, and is safe on any thread.
Result<Cookies> change_profile(const fs::path& file, const std::function<void(Cookies&)>& change);

[[nodiscard]] Cookies cookies_in(const std::vector<Json>& list);
/// From the cookies.txt that curl and browsers' extensions write.
[[nodiscard]] Result<Cookies> read_cookies_txt(std::string_view text);
/// Adds to `kept` what a browser has changed since it held `before`, unless that has changed in `kept` too.
void merge_cookies(Cookies& kept, const Cookies& before, const Cookies& now);

/// Shows a window at `url`, and keeps its cookies in the profile until it is closed. Use from the event loop only.
Task<Result<>> sign_in(const config::Snapshot& config, Environment environment, fs::path file, std::string url);

}  // namespace crewd::browser
