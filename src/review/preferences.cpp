#include "preferences.hpp"

#include <algorithm>

#include "crewd/agent/role_files.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/phrases/preferences.hpp"
#include "crewd/work/language.hpp"

#include "review_records.hpp"

namespace crewd::review {
namespace {

constexpr std::size_t longest_preference = 600;
/// All of it goes with every request.
constexpr std::size_t most_preference_bytes = 16'000;
constexpr std::size_t largest_preferences_file = std::size_t{1} << 20;

Result<FileContent> read_preferences(const config::Paths& paths) {
  return agent::read_workspace_file(paths.state, preferences_file, largest_preferences_file, {});
}

std::string on_one_line(std::string_view text) { return excerpt(text, text.size() + 1); }

bool is_from_owner(const queue::Item& wake) { return wake.origin == queue::Origin::person && wake.from_owner; }

/// Whether they are whole clauses of the message, so that "use npm" is not taken from "never use npm".
bool has_clauses(std::string_view message, std::string_view words) {
  const auto marked = [](std::string_view text) {
    std::string result = lower(text);
    for (const std::string_view stop :
         {"\n", ". ", ", and ", ", ", "; ", ": ", "! ", "> ", " and ", "。", "，", "；", "：", "！"})
      result = replace_all(result + " ", stop, "|");
    std::erase_if(result, [](char letter) { return letter == ' ' || letter == '"' || letter == '\r'; });
    return "|" + result + (result.ends_with('|') ? "" : "|");
  };
  return marked(message).contains(marked(words));
}

/// The change that adds the line, with nothing `after` it when the file has the line already.
Result<RoleChange> addition(const agent::Turn& turn, const std::string& words) {
  CREWD_TRY(auto&& before, read_preferences(turn.config->paths));
  std::string text = before.value_or("");
  // UTF-8 cannot be added to a file in another encoding.
  if (!is_utf8(text)) text = as_text(text).value_or(text);
  RoleChange change{.agent = turn.session.agent,
                    .session = turn.session.key,
                    .root = turn.config->paths.state,
                    .file = preferences_file,
                    .before = before,
                    .reason = "An owner's word: " + words};
  const auto known = lines(text);
  if (std::ranges::find(known, "- " + words) != known.end()) return change;
  const std::string_view line_end = text.contains("\r\n") ? "\r\n" : "\n";
  if (!text.empty() && !text.ends_with('\n')) text += line_end;
  change.after = fmt::format("{}- {}{}", text, words, line_end);
  if (change.after->size() <= most_preference_bytes) return change;
  return fail("Not kept: {} is full, at {} bytes. Ask the owner to shorten it.", (change.root / change.file).string(),
              most_preference_bytes);
}

class RememberTool final : public agent::Tool {
 public:
  RememberTool(store::Writer& writer, work::Audiences& audiences, permissions::Approvals& approvals,
               queue::Outbox& outbox)
      : writer_(writer), audiences_(audiences), approvals_(approvals), outbox_(outbox) {}

  [[nodiscard]] const model::ToolSpec& spec() const override {
    static const model::ToolSpec spec{
        "remember",
        "When the owner states a lasting preference or rule, make it hold for the whole crew, in place of USER.md. "
        "words: their own sentence, copied exactly.",
        R"({"type":"object","properties":{"words":{"type":"string"}},"required":["words"]})"};
    return spec;
  }

  /// Also in the turns that carry an owner's request on, so that a thread keeps one list of tools.
  [[nodiscard]] bool offered(const agent::Turn& turn) const override {
    const auto asked_here = [&](const work::Work& request) {
      return request.by_owner && request.by_person && request.session == turn.session.key;
    };
    return turn.visitor.empty() &&
           (std::ranges::any_of(turn.wakes, is_from_owner) ||
            std::ranges::any_of(work::requests_behind(writer_.db(), turn.first().work), asked_here));
  }
  [[nodiscard]] bool repeatable(const Json& /*arguments*/) const override { return true; }

  Task<agent::ToolResult> run(const agent::Call& call) override {
    const std::string words = mask_secrets(on_one_line(trim(text_at(call.arguments, "words"))));
    if (words.empty() || words.size() > longest_preference)
      co_return agent::ToolResult::error(
          fmt::format("words is the owner's sentence, of 1 to {} bytes.", longest_preference));
    if (auto held = co_await clear(call, words)) co_return std::move(*held);

    // The file is read once: a transaction that is run again would find its own line there.
    std::optional<Result<RoleChange>> change;
    Result<std::string> told;
    co_await writer_.commit([&](store::Transaction& tx) {
      if (!change) change = addition(call.turn, words);
      told = *change ? keep(tx, call, **change, words) : std::unexpected(change->error());
    });
    co_return agent::ToolResult::of(std::move(told));
  }

 private:
  /// As Approvals::clear().
  Task<std::optional<agent::ToolResult>> clear(const agent::Call& call, const std::string& words) {
    const chat::Language language = work::language_of(writer_.db(), call.turn.first().work);
    std::string doubt = phrases::preference_in_other_words(language);
    for (const queue::Item& wake : call.turn.wakes) {
      if (approvals_.approved(call) != nullptr || !is_from_owner(wake) || !has_clauses(wake.text, words)) continue;
      Result<> passes;
      co_await writer_.commit([&](store::Transaction& tx) { passes = audiences_.may_keep(tx, wake.work); });
      if (passes) co_return std::nullopt;
      doubt = phrases::preference_from_private(language);
    }
    co_return co_await approvals_.clear(call, {.tool = spec().name,
                                               .summary = "make this a rule for the whole crew, in every channel",
                                               .action = words,
                                               .reason = doubt});
  }

  Result<std::string> keep(store::Transaction& tx, const agent::Call& call, RoleChange change, std::string_view words) {
    if (!change.after) return "The crew has that already.";
    CREWD_TRY(write_beneath(change.root, change.file, *change.after));
    change.at = tx.now();
    write_change(tx, change);
    const chat::Language language = work::language_of(tx.db(), call.turn.first().work);
    outbox_.add(tx, {.key = call.key + ":kept",
                     .to = call.turn.reply_to(),
                     .text = phrases::preference_kept(language, change.id, words),
                     .notice = true});
    return "It holds for every agent from its next turn, and the owner has been shown it. Write it nowhere else.";
  }

  store::Writer& writer_;
  work::Audiences& audiences_;
  permissions::Approvals& approvals_;
  queue::Outbox& outbox_;
};

}  // namespace

std::string preferences_prompt(const agent::Turn& turn) {
  if (!turn.visitor.empty()) return {};
  const auto bytes = read_preferences(turn.config->paths);
  const Result<std::string> text = bytes ? as_text(bytes->value_or("")) : std::unexpected(bytes.error());
  if (!text) {
    log::warn("{} cannot be read: {}", preferences_file, text.error().message);
    return fmt::format("## The owner's standing words\nTell the owner that {} cannot be read.\n\n", preferences_file);
  }
  if (trim(*text).empty()) return {};
  return fmt::format(
      "## The owner's standing words\nThey hold for the whole crew. Of two that clash, the later holds.\n{}\n\n",
      abridge(trim(*text), most_preference_bytes));
}

FileContent without_preference(const RoleChange& change, const std::string& content) {
  if (change.file != preferences_file || !change.turn.empty() || !change.after) return std::nullopt;
  const std::string_view added = lines(trim(*change.after)).back();
  std::string rest;
  for (const std::string_view line : lines_with_ends(content)) {
    if (without_line_end(line) != added) rest += line;
  }
  return rest == content ? std::nullopt : FileContent(rest);
}

std::shared_ptr<agent::Tool> make_remember_tool(store::Writer& writer, work::Audiences& audiences,
                                                permissions::Approvals& approvals, queue::Outbox& outbox) {
  return std::make_shared<RememberTool>(writer, audiences, approvals, outbox);
}

}  // namespace crewd::review
