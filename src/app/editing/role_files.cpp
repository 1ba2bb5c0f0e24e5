// An owner's edit of a role file. It is the same as one made in an editor, so it needs no review.
#include "crewd/agent/role_files.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"

#include "editor.hpp"

namespace crewd::app {
namespace {

constexpr std::size_t largest_edited_file = std::size_t{1} << 20;

Result<fs::path> workspace_of(const Core& core, const std::string& id) {
  const auto config = core.config.get();
  CREWD_TRY(const auto& agent, config->named_agent(id));
  return agent->workspace;
}

/// Empty when there is none yet. The agent can write its workspace, so no link leads out of it.
Result<std::string> role_file_text(const fs::path& workspace, const std::string& name) {
  std::error_code unknown;
  if (fs::symlink_status(workspace / name, unknown).type() == fs::file_type::not_found) return "";
  CREWD_TRY(const auto& bytes, read_beneath(workspace, name, largest_edited_file));
  return as_text(bytes);
}

Task<net::ServerResponse> list_role_files(const Core& core, net::ServerRequest request) {
  const auto workspace = workspace_of(core, web::parameter(request, "id"));
  if (!workspace) co_return web::error_response(400, workspace.error().message);
  Json files = Json::array();
  co_await offload([&] {
    for (const char* name : agent::rule_files) {
      const Result<std::string> text = role_file_text(*workspace, name);
      files.push_back({{"name", name}, {"text", text.value_or("")}, {"trouble", text ? "" : text.error().message}});
    }
  });
  co_return web::json_response(files);
}

Task<Result<Json>> save_role_file(const Core& core, Json body) {
  CREWD_CO_TRY(const auto& workspace, workspace_of(core, text_at(body, "agent")));
  const std::string& name = text_at(body, "name");
  if (std::ranges::count(agent::rule_files, name) == 0) co_return fail(R"("{}" is not a role file.)", name);
  if (!member(body, "text").is_string() || text_at(body, "text").size() > largest_edited_file)
    co_return fail("text must be text of at most 1 MB.");
  co_return co_await offload([&]() -> Result<Json> {
    CREWD_TRY(const auto& now, role_file_text(workspace, name));
    if (now != text_at(body, "before"))
      return fail("{} has changed since you began. Copy your text, discard the edit, and make it again.", name);
    CREWD_TRY(make_private_folder(workspace));
    CREWD_TRY(write_beneath(workspace, name, text_at(body, "text")));
    return Json::object();
  });
}

}  // namespace

void add_role_file_routes(ConfigEditor& editor) {
  editor.core.routes.add(
      {.path = "/api/crewd/agents/{id}/files", .handler = std::bind_front(list_role_files, std::cref(editor.core))});
  web::add_action_route(editor.core.routes, "agents/files/save",
                        std::bind_front(save_role_file, std::cref(editor.core)));
}

}  // namespace crewd::app
