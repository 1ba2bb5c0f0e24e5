// Who may take each action, and with which fields.
#include "request.hpp"

namespace crewd::board {
namespace {

constexpr std::size_t longest_text = 64 * 1024;

struct Action {
  std::string_view name;
  std::string_view roles;
  std::string_view fields;  ///< A required one ends in "!".
  Result<Json> (*run)(const Request&);
};

constexpr Action all_actions[]{
    {"create_task", "planner person", "name! description type schedule timezone", create_task},
    {"plan", "planner person", "task_id name description type schedule timezone sub_tasks!", plan_task},
    {"edit_task", "planner person", "task_id! name description schedule timezone", edit_task},
    {"set_status", "planner person", "task_id! status!", set_task_status},
    {"add_module", "planner person", "task_id! name! description", add_module},
    {"add_sub_task", "planner person",
     "task_id! name! description deliverable acceptance priority type module_id assigned_agent after", add_sub_task},
    {"edit", "planner person", "sub_task_id! name description deliverable acceptance priority after", edit_sub_task},
    {"reassign", "planner person", "sub_task_id! agent_id! reason", reassign_sub_task},
    {"retry", "planner person", "task_id sub_task_id reason", retry_either},
    {"run", "planner person", "task_id!", run_round},
    {"cancel", "planner person", "task_id sub_task_id", cancel_either},
    {"set_rule", "planner person", "task_id sub_task_id content!", set_rule},
    {"claim", "executor", "sub_task_id! session_id", claim_sub_task},
    {"start", "executor", "sub_task_id! session_id", start_sub_task},
    {"bind_session", "executor", "sub_task_id! session_id!", bind_session},
    {"submit", "executor", "sub_task_id! summary session_id", submit_sub_task},
    {"release", "executor", "sub_task_id!", release_sub_task},
    {"give_up", "executor", "sub_task_id! reason!", give_up_sub_task},
    {"block", "patrol person", "sub_task_id! reason", block_sub_task},
    {"review", "reviewer person", "sub_task_id! result! score! issues comment rework_agent", review_sub_task},
    {"complete", "reviewer person", "sub_task_id!", complete_sub_task},
    {"rework", "reviewer person", "sub_task_id! rework_agent", rework_sub_task},
    {"adjust_score", "planner reviewer person", "agent_id! score_delta! reason! sub_task_id", adjust_score},
    {"log", "planner executor reviewer patrol person", "action! summary sub_task_id session_id", add_log},
    {"add_member", "person", "name! role! description", add_member},
    {"rekey_member", "person", "agent_id!", rekey_member},
    {"hand_over", "person", "agent_id! to!", hand_over_member},
    {"set_member_status", "person", "agent_id! status!", set_member_status},
};

const Action* find_action(std::string_view wanted) {
  const auto* found = std::ranges::find(all_actions, wanted, &Action::name);
  return found == std::end(all_actions) ? nullptr : found;
}

/// What the field should have been; null when it is that.
const char* wanted_type(std::string_view field, const Json& value) {
  const auto list_of = [&](Json::value_t type) {
    return value.is_array() && std::ranges::all_of(value, [&](const Json& item) { return item.type() == type; });
  };
  if (field == "score" || field == "score_delta") return value.is_number_integer() ? nullptr : "a whole number";
  if (field == "after") return list_of(Json::value_t::string) ? nullptr : "a list of names or ids";
  if (field == "sub_tasks") return list_of(Json::value_t::object) ? nullptr : "a list of objects";
  return value.is_string() && value.get_ref<const std::string&>().size() <= longest_text ? nullptr
                                                                                         : "text of at most 64 KB";
}

}  // namespace

Result<> permits(const Actor& actor, std::string_view action) {
  const Action* found = find_action(action);
  if (found == nullptr) return fail(R"(The board has no action "{}".)", excerpt(action, 40));
  if (actor.member && actor.member->standing == Standing::disabled) return fail("{} is disabled.", actor.member->name);
  const std::string_view role = actor.member ? name(actor.member->role) : "person";
  if (found->roles.contains(role)) return {};
  return fail("{} is for the role {}, not {}.", action, replace_all(found->roles, " ", " or "), role);
}

bool adds_words(std::string_view action, const Json& arguments) {
  if (action == "reassign" || action == "retry") return !text_at(arguments, "reason").empty();
  return action != "cancel" && action != "run" && action != "set_status";
}

std::vector<BadField> bad_fields(std::string_view action, const Json& arguments) {
  std::vector<BadField> bad;
  const Action* found = find_action(action);
  if (found == nullptr) return bad;
  for (const std::string_view listed : split(found->fields, ' ')) {
    const std::string field(listed.substr(0, listed.find('!')));
    const Json& value = member(arguments, field);
    if (value.is_null()) {
      if (listed.ends_with('!')) bad.push_back({field, true, fmt::format("{} is required.", field)});
    } else if (const char* wanted = wanted_type(field, value)) {
      bad.push_back({field, false, fmt::format("{} must be {}.", field, wanted)});
    }
  }
  return bad;
}

Result<> refuse_unknown_fields(std::string_view action, const Json& arguments, std::string_view harmless) {
  std::vector<std::string> fields;
  for (const std::string_view listed : split(find_action(action)->fields, ' ')) {
    fields.emplace_back(listed.substr(0, listed.find('!')));
  }
  for (const auto& given : arguments.items()) {
    const std::string& field = given.key();
    if (given.value().empty() || given.value() == "") continue;
    if (std::ranges::count(fields, field) > 0 || std::ranges::count(split(harmless, ' '), field) > 0) continue;
    return fail(R"(There is no field "{}".{} The fields are {}.)", excerpt(field, 40), did_you_mean(field, fields),
                join(fields, ", "));
  }
  return {};
}

Result<Json> run_action(std::string_view action, const Request& request) {
  std::vector<std::string> problems;
  for (BadField& bad : bad_fields(action, request.arguments)) problems.push_back(std::move(bad.message));
  if (!problems.empty()) return fail("{}", join(problems, " "));
  return find_action(action)->run(request);
}

const char* id_field(store::Database& db, std::string_view id) {
  return task_called(db, id) ? "task_id" : "sub_task_id";
}

}  // namespace crewd::board
