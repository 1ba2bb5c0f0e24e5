// Closeouts and checkpoints.
#include <algorithm>

#include "crewd/base/text.hpp"
#include "crewd/forms/tasks.hpp"

#include "lines.hpp"

namespace crewd::forms {
namespace {

constexpr Label closeout_labels[] = {
    {"title", "task|title|任务|标题"},
    {"id", "id|task id"},
    {"tid", "tid"},
    {"type", "type|类型"},
    {"result",
     "what was done|what changed|what i did|done|result|results|summary|outcome|做了什么|产出物|结果|完成内容"},
    {"decisions", "key decisions|decisions|decision|关键决策|决策"},
    {"next", "next actions|next action|next steps|next|follow ups|下一步|后续"},
    {"pitfalls", "pitfalls|scars|gotchas|lessons|lessons learned|踩坑|踩坑记录|踩过的坑|伤疤"},
    {"rollback", "rollback|rollback plan|rollback method|回滚|回滚方案|回滚方式|回滚计划"},
    {"signal", "signal|signal score|信号|信号分"},
    {"worth", "值得沉淀"},
    {"other", "owner|thread|ko intake|promote|依据|风险提示|负责人"},
};

constexpr Label checkpoint_labels[] = {
    {"title", "task|title|任务|标题"},
    {"id", "id|task id"},
    {"tid", "tid"},
    {"type", "type|类型"},
    {"progress", "progress|进度"},
    {"completed", "completed|done|已完成"},
    {"doing", "in progress|doing|where we are|进行中|当前进度"},
    {"blocked", "blocked|blockers|阻塞项|阻塞"},
    {"next", "what's next|next|next action|next actions|next steps|未完成|下一步"},
    {"decisions", "key decisions|decisions|关键决策"},
    {"pitfalls", "pitfalls|踩坑"},
    {"other", "owner|checkpoint|trigger|触发原因|sub tasks|子任务|key context|上下文快照|负责人"},
};

std::string first_line_of(std::string_view text) { return plain(text.substr(0, text.find('\n'))); }

bool is_date_or_id(std::string_view cell) {
  return cell.size() >= 8 && cell.substr(0, 8).find_first_not_of("0123456789-/") == std::string_view::npos &&
         !cell.contains(' ');
}

/// The fields that come from the header, or in the long templates from the lines below it.
void read_entry(const Form& form, Entry& entry) {
  std::optional<TaskType> type;
  for (const std::string& cell : form.cells) {
    if (const auto labelled = read_label(cell, checkpoint_labels); labelled && cell.contains(':')) {
      if (labelled->name == "tid") entry.tid = labelled->value;
      if (labelled->name == "type") type = read_type(labelled->value);
      if (labelled->name == "tid" || labelled->name == "type" || labelled->name == "progress") continue;
    }
    if (!type && entry.title.empty() && (type = read_type(cell))) continue;
    const bool is_figure = is_date_or_id(cell) || cell.find_first_not_of("#0123456789%") == std::string::npos;
    if (entry.title.empty() && !is_figure) entry.title = cell;
  }
  if (!type) type = read_type(first_line_of(form.sections["type"]));
  entry.type = type.value_or(entry.type);
  if (entry.title.empty()) entry.title = first_line_of(form.sections["title"]);
  if (entry.tid.empty()) entry.tid = first_line_of(form.sections[form.sections.has("tid") ? "tid" : "id"]);
  entry.text = form.text;
}

std::optional<int> read_signal(const Sections& sections) {
  const auto listed = lines(sections["signal"]);
  // The template's scale may be copied along, with the choice ticked.
  const auto ticked = std::ranges::find_if(listed, [](auto line) { return mentions_any(line, "[x]|✅"); });
  for (auto line = ticked == listed.end() ? listed.begin() : ticked; line != listed.end(); ++line) {
    if (const auto number = first_number(*line); number && *number <= 3) return number;
  }
  if (!sections.has("worth")) return std::nullopt;
  return starts_with_any(plain(sections["worth"]), "yes|是") > 0 ? 2 : 0;
}

std::optional<int> percentage_in(std::string_view text) {
  const std::string bare = first_line_of(text);
  const std::size_t sign = bare.find('%');
  if (sign == std::string::npos) return std::nullopt;
  const std::string_view before = trim(std::string_view(bare).substr(0, sign));
  const auto number = first_number(before.substr(before.find_last_not_of("0123456789.") + 1));
  return number && *number <= 100 ? number : std::nullopt;
}

std::optional<int> read_progress(const Form& form, std::string_view title) {
  for (const std::string& cell : form.cells) {
    if (const auto number = percentage_in(cell); number && cell != title) return number;
  }
  if (form.sections.has("progress")) return percentage_in(form.sections["progress"]);
  // Under "In progress" a figure is about one step; under "当前进度", alone, it is about the whole.
  return form.sections["doing"].size() <= 6 ? percentage_in(form.sections["doing"]) : std::nullopt;
}

std::string write_header(std::string_view keyword, const Entry& entry) {
  return fmt::format("{} {} | {} | TID:{}", keyword, name(entry.type), entry.title, entry.tid);
}

}  // namespace

std::string_view name(TaskType type) { return std::string_view("QAPS").substr(static_cast<std::size_t>(type), 1); }

std::optional<TaskType> read_type(std::string_view text) {
  text = trim(text);
  if (text.starts_with('[') || text.starts_with('(')) text.remove_prefix(1);
  constexpr std::string_view spellings[] = {"q|query", "a|artifact", "p|project", "s|system"};
  for (std::size_t at = 0; at < std::size(spellings); ++at) {
    const std::size_t length = starts_with_any(text, spellings[at]);
    const std::string_view rest = trim(text.substr(length));
    const bool alone = rest.empty() || rest.find_first_of("()]") == 0 || rest == "类" || rest == "-type";
    if (length > 0 && alone) return static_cast<TaskType>(at);
  }
  return std::nullopt;
}

std::optional<Written<Closeout>> read_closeout(std::string_view text) {
  auto form = read_form(text, {"closeout|close out", closeout_labels});
  if (!form) return std::nullopt;
  const Sections& sections = form->sections;
  Closeout closeout;
  closeout.type = TaskType::artifact;
  read_entry(*form, closeout);
  closeout.signal = read_signal(sections);
  closeout.result = sections.has("result") ? sections["result"] : sections.preamble;
  closeout.decisions = sections["decisions"];
  closeout.next_actions = sections["next"];
  closeout.pitfalls = sections["pitfalls"];
  closeout.rollback = sections["rollback"];
  return Written{std::move(closeout), std::move(form->rest)};
}

std::optional<Written<Checkpoint>> read_checkpoint(std::string_view text) {
  auto form = read_form(text, {"checkpoint", checkpoint_labels});
  if (!form) return std::nullopt;
  const Sections& sections = form->sections;
  Checkpoint checkpoint;
  read_entry(*form, checkpoint);
  checkpoint.progress = read_progress(*form, checkpoint.title);
  checkpoint.completed = sections["completed"];
  checkpoint.in_progress = sections["doing"];
  checkpoint.blocked = sections["blocked"];
  checkpoint.next_actions = sections["next"];
  checkpoint.decisions = sections["decisions"];
  checkpoint.pitfalls = sections["pitfalls"];
  return Written{std::move(checkpoint), std::move(form->rest)};
}

std::string write_form(const Closeout& closeout) {
  return write_header("CLOSEOUT", closeout) +
         write_sections({{phrases::label_what_was_done, closeout.result},
                         {phrases::label_key_decisions, closeout.decisions},
                         {phrases::label_pitfalls, closeout.pitfalls},
                         {phrases::label_next_actions, closeout.next_actions},
                         {phrases::label_rollback, closeout.rollback},
                         {phrases::label_signal, closeout.signal ? std::to_string(*closeout.signal) : ""}});
}

std::string write_form(const Checkpoint& checkpoint) {
  const std::string progress = checkpoint.progress ? fmt::format(" | Progress: {}%", *checkpoint.progress) : "";
  return write_header("CHECKPOINT", checkpoint) + progress +
         write_sections({{phrases::label_completed, checkpoint.completed},
                         {phrases::label_in_progress, checkpoint.in_progress},
                         {phrases::label_blocked, checkpoint.blocked},
                         {phrases::label_key_decisions, checkpoint.decisions},
                         {phrases::label_pitfalls, checkpoint.pitfalls},
                         {phrases::label_next_actions, checkpoint.next_actions}});
}

}  // namespace crewd::forms
