// What adding, renaming and removing an agent have in common.
#pragma once

#include "crewd/config/snapshot.hpp"
#include "crewd/setup/roster.hpp"

namespace crewd::setup {

using Loaded = std::shared_ptr<const config::Snapshot>;

[[nodiscard]] Result<Loaded> load_draft(const config::Draft& draft);
[[nodiscard]] Result<> check_free_id(const config::Snapshot& config, std::string_view id);
/// With "~" for the home folder.
[[nodiscard]] std::string written_path(const config::Paths& paths, const std::filesystem::path& path);

/// Where the agent is in openclaw.json. One that has no entry yet is given one, with these `settings`.
Result<config::KeyPath> entry_of(config::Draft& draft, const std::string& id, Json settings = Json::object());

/// Much about an agent follows from its id, or from its being the first. This writes down whatever of that the draft
/// has changed for `agents`, which are as they were, under the ids that they have now.
Result<> keep_as_they_were(config::Draft& draft, std::span<const config::Agent> agents, const std::string& first);

/// Has the account answer in the channel with no mention, and gives that to the agent.
Task<Result<>> draft_channel(config::Draft& draft, const config::Snapshot& config, const NewAgent& agent,
                             net::Client& http, Notes& notes);

}  // namespace crewd::setup
