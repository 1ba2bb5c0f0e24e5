// Actions on members: their logs, their points, and outside agents' keys.
#include "crewd/base/words.hpp"

#include "request.hpp"

namespace crewd::board {
namespace {

constexpr std::size_t most_members = 500;
constexpr std::size_t longest_member_name = 100;
constexpr std::int64_t largest_adjustment = 1'000'000;

Result<Member> named_member(const Request& request) {
  auto found = find_member(request.db(), request.text("agent_id"));
  if (!found) return fail(R"(The board has no member "{}".)", excerpt(request.text("agent_id"), 80));
  return std::move(*found);
}

Result<Member> outside_member(const Request& request) {
  auto found = named_member(request);
  if (found && !found->outside) return fail("{} is one of the crew. Change it in crewd.json.", found->name);
  return found;
}

Json with_new_key(const Request& request, const Member& member) {
  return {{"id", member.id},
          {"name", member.name},
          {"role", name(member.role)},
          {"api_key", issue_key(request.tx, member.id)},
          {"message", "Keep this key. It is not stored, and cannot be shown again."}};
}

}  // namespace

Result<Json> add_log(const Request& request) {
  Log log{.member = request.actor.id(),
          .sub_task = request.text("sub_task_id"),
          .summary = request.text("summary"),
          .session = request.has("session_id") ? request.text("session_id") : request.actor.session};
  CREWD_TRY(request.read_choice("action", log.action));
  if (const auto sub = request.sub_task()) log.sub_task = sub->id;
  return Json(append(request.tx, std::move(log)));
}

Result<Json> adjust_score(const Request& request) {
  CREWD_TRY(const auto& target, named_member(request));
  if (target.id == request.actor.id()) return fail("Nobody changes their own points.");
  const std::int64_t delta = integer_at(request.arguments, "score_delta");
  if (delta == 0 || delta > largest_adjustment || delta < -largest_adjustment) {
    return fail("score_delta must not be 0, nor beyond {} either way.", largest_adjustment);
  }
  const auto sub = request.sub_task();
  const std::string who = request.actor.member ? request.actor.member->name : "a person";
  const Reward reward = request.flow.award(request.tx,
                                           {.member = target.id,
                                            .sub_task = sub ? sub->id : request.text("sub_task_id"),
                                            .reason = fmt::format("{} (adjusted by {})", request.text("reason"), who),
                                            .delta = delta},
                                           request.actor.hops);
  return Json(reward);
}

Result<Json> add_member(const Request& request) {
  Member member{.id = new_id(), .description = request.text("description"), .outside = true};
  CREWD_TRY(all_of({request.read_name(member.name), request.read_choice("role", member.role)}));
  if (count_characters(member.name) > longest_member_name) {
    return fail("name has at most {} characters.", longest_member_name);
  }
  if (find_member(request.db(), member.name) || request.config.find_agent(lower(member.name)) != nullptr) {
    return fail(R"(The name "{}" is taken.)", member.name);
  }
  if (leaderboard(request.db()).size() >= most_members) return fail("The board has at most {} members.", most_members);
  write(request.tx, member);
  return with_new_key(request, member);
}

Result<Json> rekey_member(const Request& request) {
  CREWD_TRY(const auto& member, outside_member(request));
  return with_new_key(request, member);
}

Result<Json> hand_over_member(const Request& request) {
  CREWD_TRY(auto&& member, outside_member(request));
  const auto heir = find_member(request.db(), request.text("to"));
  if (!heir || heir->outside || !heir->serves_as(member.role)) {
    return fail(R"("{}" must be in board.members of crewd.json, as {}.)", excerpt(request.text("to"), 80),
                name(member.role));
  }
  const auto begun = subs_where(request.db(), "status = ? AND +assignee = ?", {Status::in_progress, member.id});
  transfer_record(request.tx, member, heir->id);
  // The crew's executors are woken only for what has yet to start.
  for (SubTask sub : begun) {
    sub.assignee = heir->id;
    CREWD_TRY(request.flow.move(request.tx, sub, Move::reassign));
  }
  member.standing = Standing::disabled;
  write(request.tx, member);
  return Json(find_member(request.db(), member.id).value());
}

Result<Json> set_member_status(const Request& request) {
  CREWD_TRY(auto&& member, outside_member(request));
  CREWD_TRY(request.read_choice("status", member.standing));
  write(request.tx, member);
  if (member.standing == Standing::disabled) request.flow.relieve(request.tx, member);
  return Json(member);
}

}  // namespace crewd::board
