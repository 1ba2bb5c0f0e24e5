#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/permissions/bounded_tool.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/web/controls.hpp"

namespace crewd::web {
namespace {

Task<net::ServerResponse> sandbox_response(workbench::Workbench& workbench) {
  const std::string trouble = co_await workbench.sandbox_trouble();
  co_return json_response({{"trouble", trouble}});
}

std::string_view decider_in(const Json& body) {
  return text_at(body, "from") == "console" ? "the console" : "the command line";
}

Result<> add_owners_grant(store::Transaction& tx, const config::Snapshot& config, const Json& body) {
  CREWD_TRY(const auto& agent, config.named_agent(lower(text_at(body, "agent"))));
  permissions::Grant grant{.agent = agent->id, .granted_by = std::string(decider_in(body))};
  if (const std::string& host = text_at(body, "host"); !host.empty()) {
    const std::optional<std::string> entry = config::host_entry(host);
    if (!entry || entry->contains('*'))
      return fail("{} is not one host, such as api.example.com or localhost:5432.", host);
    grant.kind = permissions::host_allowance;
    grant.subject = *entry;
  } else {
    if (config.autonomies->of(agent->id).workspace_only) return fail("{} has tools.fs.workspaceOnly set.", agent->id);
    const bool read_only = flag_at(body, "readOnly");
    permissions::Boundary boundary("/", config.paths.home);
    permissions::hide_what_is_private(boundary, config);
    CREWD_TRY(const auto& folder,
              permissions::folder_to_grant(boundary, text_at(body, "folder"),
                                           read_only ? permissions::Access::read : permissions::Access::write));
    grant.kind = read_only ? permissions::read_allowance : permissions::folder_allowance;
    grant.subject = folder;
  }
  permissions::add_grant(tx, grant);
  return {};
}

Result<> add_owners_rule(store::Transaction& tx, const config::Snapshot& config, const Json& body) {
  CREWD_TRY(const auto& agent, config.named_agent(lower(text_at(body, "agent"))));
  const std::string rule(trim(text_at(body, "rule")));
  if (!workbench::can_be_rule(rule))
    return fail("\"{}\" would cover no command. A rule is one program's leading arguments, such as \"fly status\".",
                rule);
  permissions::add_rule(tx, agent->id, {permissions::command_allowance, rule}, decider_in(body));
  return {};
}

}  // namespace

void add_ladder_routes(Routes& routes, store::Writer& writer, const config::Live& config, permissions::Ladder& ladder,
                       workbench::Workbench& workbench) {
  const auto post = [&](const std::string& path, auto change) {
    const auto answer = [change](store::Transaction& tx, const Json& body) -> Result<Json> {
      CREWD_TRY(change(tx, body));
      return Json::object();
    };
    add_change_route(routes, writer, path, answer);
  };
  post("approvals/approve", [&ladder](store::Transaction& tx, const Json& body) {
    return ladder.decide(tx, integer_at(body, "id"),
                         flag_at(body, "always") ? permissions::Answer::always : permissions::Answer::approve,
                         decider_in(body));
  });
  post("approvals/deny", [&ladder](store::Transaction& tx, const Json& body) {
    return ladder.decide(tx, integer_at(body, "id"), permissions::Answer::deny, decider_in(body));
  });
  post("grants/add",
       [&config](store::Transaction& tx, const Json& body) { return add_owners_grant(tx, *config.get(), body); });
  post("rules/add",
       [&config](store::Transaction& tx, const Json& body) { return add_owners_rule(tx, *config.get(), body); });
  post("grants/revoke",
       [](store::Transaction& tx, const Json& body) { return permissions::revoke_grant(tx, integer_at(body, "id")); });
  post("rules/revoke", [&config](store::Transaction& tx, const Json& body) {
    return permissions::revoke_rule(tx, *config.get(), lower(text_at(body, "agent")), text_at(body, "rule"));
  });
  routes.add({.path = "/api/crewd/sandbox",
              .handler = [&workbench](const net::ServerRequest&) { return sandbox_response(workbench); }});
}

}  // namespace crewd::web
