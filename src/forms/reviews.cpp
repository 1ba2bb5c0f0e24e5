#include "crewd/forms/reviews.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/phrases/cause.hpp"
#include "crewd/phrases/labels.hpp"

#include "lines.hpp"
#include "reader.hpp"

namespace crewd::forms {
namespace {

constexpr Label assessment_labels[] = {
    {"consistency", "consistency|一致性"},
    {"impact", "impact|impact scope|scope of impact|scope|blast radius|影响范围|影响"},
    {"rollback", "rollback|rollbackability|rollbackable|reversibility|可回滚|可回滚性|回滚"},
    {"cost", "cost|costs|成本"},
    {"security", "security|safety|安全|安全性"},
    {"verdict", "verdict|final verdict|decision|conclusion|result|结论|审核结论|审核结果|审查结论|裁定"},
    {"notes", "notes|note|reason|备注|原因|理由|建议"}};

constexpr Label self_update_labels[] = {
    {"why", "motivation|why|reason|动机|原因"},
    {"other",
     "修改信息|agent|file|修改文件|时间|date|change content|what|change|变更内容|expected impact|impact|预期收益|"
     "side effects|潜在副作用|rollback method|rollback|回滚方式|需要ops确认"}};

/// A spelling comes before those that begin it.
constexpr std::pair<Verdict, std::string_view> verdict_spellings[] = {
    {Verdict::approved_with_notes, "approved with notes|approve with notes|有条件通过|附条件通过"},
    {Verdict::approved, "approved|approve|通过|批准"},
    {Verdict::needs_revision, "needs revision|needs revisions|revise|需要修改|需修改"},
    {Verdict::rejected, "rejected|reject|拒绝|驳回|不通过"}};

/// The verdict, and the words after it.
std::pair<Verdict, std::string> split_verdict(std::string_view text) {
  const std::string line = plain(text.substr(0, text.find('\n')));
  const std::string_view words = without_lead_in(line);
  for (const auto& [verdict, spellings] : verdict_spellings) {
    const std::size_t length = starts_with_any(words, spellings);
    if (length == 0) continue;
    const std::string_view rest = trim(words.substr(length));
    if (rest.find_first_of("/|") == 0) break;
    return {verdict, std::string(trim(rest.substr(std::min(rest.find_first_not_of(".:,-"), rest.size()))))};
  }
  return {Verdict::pending, ""};
}

/// `| Cost | none |` as `Cost: none`.
std::string without_tables(std::string_view text) {
  std::string result;
  for (const std::string_view line : lines(text)) {
    std::vector<std::string> cells = trim(line).starts_with('|') ? cells_of(line) : std::vector<std::string>();
    std::erase(cells, "");
    result += cells.size() < 2 ? std::string(line) : cells.front() + ": " + join(std::span(cells).subspan(1), " ");
    result += '\n';
  }
  return result;
}

/// A verdict that has a line to itself. Two different ones say nothing.
Verdict bare_verdict(std::string_view text) {
  Verdict found = Verdict::pending;
  for (const std::string_view line : lines(text)) {
    const auto [verdict, rest] = split_verdict(line);
    if (verdict == Verdict::pending || !rest.empty() || is_quoted(line)) continue;
    if (found != Verdict::pending && found != verdict) return Verdict::pending;
    found = verdict;
  }
  return found;
}

}  // namespace

Verdict read_verdict(std::string_view text) { return split_verdict(trim(text)).first; }

Assessment read_assessment(std::string_view text) {
  const Sections sections = read_sections(without_tables(text), assessment_labels);
  const std::string& ruling = sections["verdict"];
  const auto [verdict, remark] = split_verdict(ruling);
  Assessment assessment{.verdict = sections.has("verdict") ? verdict : bare_verdict(text), .notes = sections["notes"]};
  if (assessment.notes.empty() && verdict != Verdict::pending) {
    assessment.notes = trim(remark + ruling.substr(std::min(ruling.find('\n'), ruling.size())));
  }
  std::ranges::transform(review_dimensions, assessment.findings.begin(), [&](auto name) { return sections[name]; });
  return assessment;
}

std::string write_assessment(const Assessment& assessment) {
  const chat::Language in = chat::language_of(join(assessment.findings, "\n") + "\n" + assessment.notes);
  std::vector<std::string> written;
  const auto add = [&](const phrases::Phrase<>& label, std::string_view text) {
    if (!text.empty()) written.push_back(phrases::finding(in, label(in), text));
  };
  for (std::size_t index = 0; index < review_dimensions.size(); ++index)
    add(phrases::review_labels.at(index), assessment.findings.at(index));
  add(phrases::label_verdict, capitalised(phrases::retell(in, replace_all(name(assessment.verdict), "_", " "))));
  add(phrases::label_notes, assessment.notes);
  return join(written, "\n");
}

void extend(Assessment& assessment, const Assessment& more) {
  if (more.verdict != Verdict::pending) assessment.verdict = more.verdict;
  if (!more.notes.empty()) assessment.notes = more.notes;
  for (std::size_t index = 0; index < review_dimensions.size(); ++index) {
    if (!more.findings.at(index).empty()) assessment.findings.at(index) = more.findings.at(index);
  }
}

std::vector<std::string> missing(const Assessment& assessment) {
  std::vector<std::string> owed;
  for (std::size_t index = 0; index < review_dimensions.size(); ++index) {
    if (assessment.findings.at(index).empty()) owed.emplace_back(review_dimensions.at(index));
  }
  if (assessment.verdict == Verdict::pending) owed.emplace_back("verdict");
  return owed;
}

std::optional<SelfUpdate> read_self_update(std::string_view text) {
  const auto form = read_form(text, {"self update", self_update_labels});
  return form ? std::optional(SelfUpdate{form->text, form->sections["why"]}) : std::nullopt;
}

}  // namespace crewd::forms
