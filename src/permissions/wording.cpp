#include "wording.hpp"

#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/permissions/inert.hpp"
#include "crewd/phrases/approvals.hpp"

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

bool fits_on_card(const Approval& approval) { return inert(approval.request.action).size() <= longest_action_on_card; }

std::string card_body(const Approval& approval, chat::Language in) {
  const Request& request = approval.request;
  const std::string reason = excerpt(phrases::request_reason(in, request.reason), longest_reason_on_card);
  return fmt::format("{}\n{}\n{}\n", phrases::asks_to(in, approval.agent, summary_of(approval, in), approval.id),
                     fits_on_card(approval) ? code_block(request.action) : phrases::shown_above(in),
                     phrases::its_reason(in, reason.empty() ? phrases::no_reason(in) : code_span(reason)));
}

std::string meaning_of_always(const Allowance& always, chat::Language in) {
  if (is_folder(always.kind)) return phrases::keeps_folder(in);
  if (always.kind == host_allowance) return phrases::keeps_host(in);
  if (always.kind != command_allowance) return phrases::covers_every(in, code_span(always.subject));
  return phrases::covers_commands(in, code_span(always.subject));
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

std::string summary_of(const Approval& approval, chat::Language in) {
  return phrases::request_summary(in, approval.request.summary);
}

std::string card_preface(const Approval& approval, chat::Language in) {
  if (fits_on_card(approval)) return {};
  return fmt::format("{}\n{}", phrases::request_in_full(in, approval.id), code_block(approval.request.action));
}

std::string open_card(const Approval& approval, chat::Language in) {
  std::string card = card_body(approval, in) + phrases::how_to_answer(in);
  if (const auto& always = approval.request.always) {
    card += phrases::always_means(
        in, meaning_of_always(*always, in) + (approval.request.also.empty() ? "" : phrases::hosts_too(in)));
  }
  return card;
}

std::vector<chat::Button> card_buttons(const Approval& approval, chat::Language in) {
  using enum chat::Button::Style;
  std::vector<chat::Button> buttons{{phrases::approve(in), fmt::format("/approve {}", approval.id), primary}};
  if (approval.request.always)
    buttons.push_back({phrases::always_allow(in), fmt::format("/approve {} always", approval.id)});
  buttons.push_back({phrases::deny(in), fmt::format("/deny {}", approval.id), danger});
  return buttons;
}

std::string closed_card(const Approval& approval, bool always, chat::Language in) {
  const std::string body = card_body(approval, in);
  const std::string who = code_span(approval.decided_by);
  switch (approval.stage) {
    case Approval::Stage::denied:
      return body + phrases::denied_by(in, who);
    case Approval::Stage::expired:
      return body + phrases::card_expired(in);
    case Approval::Stage::withdrawn:
      return body + phrases::card_withdrawn(in);
    default:
      return body + (always ? phrases::always_allowed_by : phrases::approved_by)(in, who);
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
