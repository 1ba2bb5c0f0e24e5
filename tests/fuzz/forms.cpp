// An agent's message, through the reader of every written form.
#include "crewd/base/text.hpp"
#include "crewd/forms/discussions.hpp"
#include "crewd/forms/lessons.hpp"
#include "crewd/forms/reviews.hpp"
#include "crewd/forms/tasks.hpp"

#include "fuzz.hpp"

namespace crewd::fuzz {
namespace {

std::string fields_of(const forms::Card& card) {
  return forms::write_anchor("cto", card, card.risks + card.next_action + card.rollback);
}

/// All that the readers make of the text, as one text.
std::string everything_in(std::string_view text) {
  std::vector<std::string> found{fields_of(forms::read_packet(text)),
                                 forms::write_assessment(forms::read_assessment(text)),
                                 forms::read_self_update(text).value_or(forms::SelfUpdate{}).why,
                                 fmt::format("{} {}", std::to_underlying(forms::read_report(text)), forms::asks(text))};
  if (const auto written = forms::read_closeout(text)) {
    expect(text.contains(written->form.text), "a closeout is kept as written");
    expect(written->form.signal.value_or(0) >= 0 && written->form.signal <= 3, "a signal is 0 to 3");
    found.push_back(forms::write_form(written->form) + written->rest);
  }
  if (const auto written = forms::read_checkpoint(text)) {
    expect(text.contains(written->form.text), "a checkpoint is kept as written");
    expect(written->form.progress.value_or(0) >= 0 && written->form.progress <= 100, "progress is a percentage");
    found.push_back(forms::write_form(written->form) + written->rest);
  }
  for (const auto& card : {forms::read_card(text), forms::read_anchor(text)}) {
    if (card) found.push_back(fields_of(*card));
  }
  for (const forms::Card& card : forms::read_ledger(text)) found.push_back(fields_of(card));
  if (const auto spec = forms::read_spec(text)) found.push_back(spec->topic + join(spec->criteria, "\n"));
  if (const auto marks = forms::read_marks(text, 2)) found.push_back(fmt::format("{} {}", marks->met, marks->unmet));
  if (const auto close = forms::read_close(text)) found.push_back(forms::write_close(*close, 1, 8));
  for (const forms::Lesson& lesson : forms::read_lessons(text, forms::LessonKind::scar)) {
    found.push_back(forms::write_lesson(lesson));
  }
  return join(found, "\n");
}

void try_forms(std::string_view input) {
  const std::string found = everything_in(input);
  if (!is_utf8(input)) return;
  expect(is_utf8(found), "no character is cut");
  if (input.contains('\r')) return;
  expect(without(everything_in(replace_all(input, "\n", "\r\n")), "\r") == found, "CRLF makes no difference");
}

const Target forms_target("forms", try_forms);

}  // namespace
}  // namespace crewd::fuzz
