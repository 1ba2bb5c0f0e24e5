// Task cards, and what passes between a delegator and its delegate.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/chat/mentions.hpp"
#include "crewd/forms/tasks.hpp"

#include "lines.hpp"

namespace crewd::forms {
namespace {

constexpr Label card_labels[] = {
    {"id", "id|tid|task id"},
    {"type", "type|类型"},
    {"owner", "owner|负责人"},
    {"title", "title|标题"},
    {"objective", "objective|goal|目标"},
    {"done", "definition of done|dod|done when|done criteria|acceptance criteria|完成标准|验收标准"},
    {"risks", "risks|risk|风险"},
    {"next", "next action|next|下一步"},
    {"rollback", "rollback|rollback plan|rollback method|回滚方案|回滚方式|回滚计划|回滚"},
    {"status", "status|状态"},
    {"other",
     "signal|project|context|inputs|constraints|deliverables|boundaries|output format|cc|背景|输入|约束|产出物"},
};

constexpr Label report_labels[] = {{"status", "status|状态"}, {"wait", "wait"}};
constexpr std::string_view finished_words = "success|succeeded|done|complete|completed|closed|✅|成功|完成|已完成";

Card card_from(const Sections& sections) {
  return {{.objective = sections["objective"],
           .done_when = sections["done"],
           .risks = sections["risks"],
           .next_action = sections["next"],
           .rollback = sections["rollback"]},
          read_type(plain(sections["type"])),
          plain(sections["title"]),
          plain(sections["id"]),
          plain(sections["owner"])};
}

/// Takes the type, the title and the TID from a header's cells.
void add_cells(Card& card, std::span<const std::string> cells) {
  for (const std::string& cell : cells) {
    if (const auto labelled = read_label(cell, card_labels); labelled && labelled->name == "id") {
      card.tid = labelled->value;
    } else if (const auto type = read_type(cell)) {
      card.type = type;
    } else if (card.title.empty()) {
      card.title = cell;
    }
  }
}

}  // namespace

std::optional<Card> read_card(std::string_view text) {
  const auto form = read_form(text, {"task card|任务卡", card_labels});
  if (!form) return std::nullopt;
  Card card = card_from(form->sections);
  add_cells(card, form->cells);
  if (card.objective.empty()) card.objective = card.title;
  return card;
}

std::string write_card(const Card& card) {
  return fmt::format("TASK CARD {} | {} | TID:{}", name(card.type.value_or(TaskType::artifact)), card.title, card.tid) +
         write_sections({{phrases::label_objective, card.objective},
                         {phrases::label_done_when, card.done_when},
                         {phrases::label_risks, card.risks},
                         {phrases::label_next_action, card.next_action},
                         {phrases::label_rollback, card.rollback}});
}

Card read_packet(std::string_view text) { return card_from(read_sections(text, card_labels)); }

std::vector<Card> read_ledger(std::string_view text) {
  // An edit may add a row without the table's heading, which in every shipped ledger starts like this.
  std::vector<std::string_view> columns = {"", "id", "type", "objective"};
  std::vector<Card> cards;
  for (const std::string_view line : lines(text)) {
    if (!trim(line).starts_with('|')) continue;
    const std::vector<std::string> cells = cells_of(line);
    if (const auto first = read_label(cells[1], card_labels); first && first->name == "id") {
      columns.clear();
      for (const std::string& cell : cells) columns.push_back(read_label(cell, card_labels).value_or(Labelled{}).name);
      continue;
    }
    Sections row;
    for (std::size_t at = 0; at < std::min(cells.size(), columns.size()); ++at) {
      row.by_name[std::string(columns[at])] = cells[at];
    }
    Card card = card_from(row);
    const bool finished = starts_with_any(row["status"], finished_words) > 0;
    if (card.type && !card.objective.empty() && !finished) cards.push_back(std::move(card));
  }
  return cards;
}

std::optional<Card> read_anchor(std::string_view text) {
  const auto all = form_lines(text);
  const auto first = std::ranges::find_if(
      all, [](const FormLine& line) { return line.kind == FormLine::Kind::text && !trim(line.text).empty(); });
  if (first == all.end()) return std::nullopt;
  const std::string bare = replace_all(plain(first->text), "->", "→");
  const std::vector<std::string> cells = cells_of(without_lead_in(bare));
  if (cells.size() < 2 || starts_with_any(cells.front(), "a2a") == 0) return std::nullopt;
  constexpr std::string_view arrow = "→";
  const std::size_t at = cells.front().find(arrow);
  if (at == std::string::npos) return std::nullopt;
  Card card = read_packet(text);
  card.owner = trim(std::string_view(cells.front()).substr(at + arrow.size()));
  add_cells(card, std::span(cells).subspan(1));
  const bool is_template = card.owner.starts_with('<') && chat::after_mentions(card.owner) == card.owner;
  return is_template ? std::nullopt : std::optional(card);
}

std::string write_anchor(std::string_view from, const Card& card, std::string_view context) {
  return fmt::format("A2A {}→{} | {} | TID:{}", from, card.owner, card.title, card.tid) +
         write_sections({{phrases::label_objective, card.objective},
                         {phrases::label_done_when, card.done_when},
                         {phrases::label_context, context}});
}

Report read_report(std::string_view text) {
  const Sections sections = read_sections(text, report_labels);
  if (sections.has("wait")) return Report::unfinished;
  if (!sections.has("status")) return Report::none;
  return starts_with_any(plain(sections["status"]), finished_words) > 0 ? Report::finished : Report::unfinished;
}

bool asks(std::string_view text) {
  // A question is often followed by the options to choose from, or by one closing line.
  const auto all = lines(trim(text));
  int prose = 0;
  for (auto line = all.rbegin(); line != all.rend() && prose < 2; ++line) {
    const std::string bare = plain(*line);
    if (bare.ends_with('?') || bare.contains("? ") || line->contains("？")) return true;
    if (!bare.empty() && !is_list_item(*line)) ++prose;
  }
  return false;
}

}  // namespace crewd::forms
