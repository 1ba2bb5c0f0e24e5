#include "wording.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/inert.hpp"

namespace crewd::permissions {
namespace {

/// A card must fit in one message, so that it can be rewritten, whatever escaping adds to it.
constexpr std::size_t longest_action_on_card = 1200;
constexpr std::size_t longest_reason_on_card = 400;

struct AnswerWord {
  std::string_view word;
  Answer answer;
};

/// A word comes before those that begin it.
constexpr auto answer_words = std::to_array<AnswerWord>({
    {"approved", Answer::approve},
    {"approve", Answer::approve},
    {"allow-once", Answer::approve},
    {"批准", Answer::approve},
    {"always allow", Answer::always},
    {"allow-always", Answer::always},
    {"always", Answer::always},
    {"始终允许", Answer::always},
    {"总是允许", Answer::always},
    {"denied", Answer::deny},
    {"deny", Answer::deny},
    {"reject", Answer::deny},
    {"拒绝", Answer::deny},
    {"不批准", Answer::deny},
});
constexpr auto answer_filler = std::to_array<std::string_view>({".", "!", "#", "`", "*", "。", "！"});

std::string code_block(std::string_view text) { return fmt::format("```\n{}\n```", inert(text)); }

std::string code_span(std::string_view text) {
  return fmt::format("`{}`", replace_all(replace_all(inert(text), "`", "'"), "\n", " "));
}

bool fits_on_card(const Approval& approval) { return inert(approval.request.action).size() <= longest_action_on_card; }

std::string card_body(const Approval& approval) {
  const Request& request = approval.request;
  std::string body = fmt::format("**{}** asks to {} (request {}):\n{}\n", approval.agent, request.summary, approval.id,
                                 fits_on_card(approval) ? code_block(request.action) : "It is shown in full above.");
  const std::string reason = excerpt(request.reason, longest_reason_on_card);
  return body + fmt::format("Its reason: {}\n", reason.empty() ? "none given" : code_span(reason));
}

std::string meaning_of_always(const Allowance& always) {
  if (is_folder(always.kind)) return "keeps this folder open after the task";
  if (always.kind == host_allowance) return "keeps it allowed after the task";
  if (always.kind != command_allowance) return "covers every " + code_span(always.subject);
  return fmt::format("lets any command that starts with {} use the network", code_span(always.subject));
}

/// Removes a known word or a number from the start. False when there is neither, or it contradicts what came before.
bool take_answer_part(std::string_view& text, std::optional<Answer>& answer, std::optional<std::int64_t>& id) {
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  if (digits > 0) {
    if (id) return false;
    id = to_integer(text.substr(0, digits));
    text.remove_prefix(digits);
    return id.has_value();
  }
  const auto* const known =
      std::ranges::find_if(answer_words, [&](const AnswerWord& one) { return text.starts_with(one.word); });
  if (known == answer_words.end() || (answer && *answer != Answer::approve)) return false;
  answer = known->answer;
  text.remove_prefix(known->word.size());
  return true;
}

}  // namespace

std::string card_preface(const Approval& approval) {
  if (fits_on_card(approval)) return {};
  return fmt::format("Request {} in full:\n{}", approval.id, code_block(approval.request.action));
}

std::string open_card(const Approval& approval, const std::vector<std::string>& owners) {
  std::string card;
  for (const std::string& owner : owners) card += fmt::format("<@{}> ", owner);
  card += card_body(approval) + "An owner can reply `approve` or `deny` within 24 hours.";
  if (const auto& always = approval.request.always)
    card += fmt::format(" `always allow` {}.",
                        meaning_of_always(*always) + (approval.request.also.empty() ? "" : ", and the hosts too"));
  return card;
}

std::vector<chat::Button> card_buttons(const Approval& approval) {
  std::vector<chat::Button> buttons{{"Approve", fmt::format("/approve {}", approval.id), chat::Button::Style::primary}};
  if (approval.request.always) buttons.push_back({"Always allow", fmt::format("/approve {} always", approval.id)});
  buttons.push_back({"Deny", fmt::format("/deny {}", approval.id), chat::Button::Style::danger});
  return buttons;
}

std::string closed_card(const Approval& approval, bool always) {
  const std::string body = card_body(approval);
  const std::string who = code_span(approval.decided_by);
  switch (approval.stage) {
    case Approval::Stage::denied:
      return fmt::format("{}**Denied** by {}.", body, who);
    case Approval::Stage::expired:
      return body + "**Expired**: nobody answered within 24 hours, so it was not done.";
    case Approval::Stage::withdrawn:
      return body + "**Withdrawn**: the work was stopped.";
    default:
      return fmt::format("{}**{}** by {}.", body, always ? "Always allowed" : "Approved", who);
  }
}

std::optional<TypedAnswer> parse_typed_answer(std::string_view text) {
  constexpr std::size_t longest_answer = 64;
  if (text.size() > longest_answer) return std::nullopt;
  std::string words = lower(text);
  for (const std::string_view filler : answer_filler) words = replace_all(words, filler, " ");
  std::optional<Answer> answer;
  std::optional<std::int64_t> id;
  for (std::string_view rest = trim(words); !rest.empty(); rest = trim(rest)) {
    if (!take_answer_part(rest, answer, id)) return std::nullopt;
  }
  return answer ? std::optional(TypedAnswer{*answer, id}) : std::nullopt;
}

}  // namespace crewd::permissions
