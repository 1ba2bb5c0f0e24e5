#include "size_errors.hpp"

#include <algorithm>
#include <vector>

#include "crewd/base/text.hpp"

namespace crewd::model {
namespace {

/// No smaller output limit is worth asking for, and no smaller number in an error is a count of tokens.
constexpr std::int64_t least_output = 512;
constexpr std::int64_t largest_count = 100'000'000;

bool names_output_limit(std::string_view words) {
  return mentions(words, {"max_tokens", "max_completion_tokens", "max_output_tokens", "maxoutputtokens",
                          "max_new_tokens", "max tokens", "completion tokens", "output tokens"});
}

/// A number in an error, and the text that leads up to it.
struct Count {
  std::int64_t value = 0;
  std::string_view before;
};

/// Leaves out codes, decimals, and digits inside names and ids.
std::vector<Count> counts_in(std::string_view words) {
  constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyz0123456789_-/";
  std::vector<Count> counts;
  for (std::size_t at = 0; (at = words.find_first_of(name_characters, at)) != std::string_view::npos;) {
    std::string_view before = words.substr(0, at);
    std::size_t end = std::min(words.size(), words.find_first_not_of(name_characters, at));
    while (words.substr(end).starts_with(',') && words.substr(end + 1, 4).find_first_not_of("0123456789") == 3)
      end += 4;
    const auto value = to_integer(replace_all(words.substr(at, end - at), ",", ""));
    at = end;
    if (!value || *value < least_output || *value > largest_count || before.ends_with('.')) continue;
    before = before.substr(0, before.find_last_not_of(" :=(\"\\") + 1);
    if (!before.ends_with("code") && !before.ends_with("http")) counts.push_back({*value, before});
  }
  return counts;
}

std::optional<std::int64_t> count_after(std::span<const Count> counts, Phrases phrases) {
  const auto found = std::ranges::find_if(counts, [&](const Count& count) {
    return std::ranges::any_of(phrases, [&](std::string_view phrase) { return count.before.ends_with(phrase); });
  });
  return found == counts.end() ? std::nullopt : std::optional(found->value);
}

/// In any language, two numbers are a prompt and its limit when the larger is about the size of our prompt.
std::optional<std::int64_t> window_by_numbers(std::span<const Count> counts, const RequestSize& size) {
  std::vector<std::int64_t> values;
  for (const Count& count : counts) {
    if (count.value != size.output && std::ranges::count(values, count.value) == 0) values.push_back(count.value);
  }
  if (values.size() != 2) return std::nullopt;
  const auto [limit, asked] = std::ranges::minmax(values);
  const bool is_ours = asked > size.prompt / 2 && asked < (size.prompt * 2) + size.output;
  return is_ours && limit >= 4 * least_output ? std::optional(limit) : std::nullopt;
}

std::optional<std::int64_t> window_in(std::span<const Count> counts, const RequestSize& size) {
  const auto named = count_after(
      counts, {"n_ctx", "context length is", "context length is only", "context length of", "context length",
               "context size", "context window of", "context window is", "context window", "prompt length is",
               "token limit", "tokens allowed", "max_model_len", "input length is", "limit of", ">", "<"});
  return named ? named : window_by_numbers(counts, size);
}

/// The largest number under what was sent, or else half of that.
std::int64_t stated_output_limit(std::span<const Count> counts, std::int64_t sent) {
  std::int64_t limit = 0;
  for (const Count& count : counts) {
    if (count.value < sent) limit = std::max(limit, count.value);
  }
  return limit > 0 ? limit : sent / 2;
}

}  // namespace

std::optional<Cause> known_size_cause(int status, std::string_view words) {
  if (status == 429 || mentions(words, {"rate_limit"})) {
    return mentions(words, {"request too large"}) ? std::optional(Cause::minute_limit) : std::nullopt;
  }
  const bool names_window =
      mentions(words, {"context window", "context_window", "context length", "context_length", "context limit",
                       "context size", "max_model_len", "prompt is too long", "prompt too long", "input is too long",
                       "input token count", "maximum prompt length", "exceeded model token limit", "prompt exceeds max",
                       "reduce the length of the messages", "maximum allowed input length", "`inputs` tokens"});
  const bool names_output = (status == 400 || status == 422) && names_output_limit(words) && !words.contains("budget");
  if (!names_output) return names_window ? std::optional(Cause::overflow) : std::nullopt;
  const bool names_prompt = mentions(words, {"prompt", "input", "messages", "requested", "输入"});
  if (names_prompt && (names_window || speaks_of_overflow(words))) return Cause::overflow;
  return words.contains("max_tokens") && mentions(words, {"use 'max_completion_tokens'", "use max_completion_tokens"})
             ? Cause::output_field
             : Cause::output_limit;
}

bool speaks_of_overflow(std::string_view words) {
  const bool has_subject = mentions(
      words, {"context",  "prompt", "input", "token",    "conversation", "kontext", "eingabe",  "entrada",
              "entrée",   "上下文", "输入",  "輸入",     "提示",         "对话",    "對話",     "长度",
              "長度",     "消息",   "内容",  "文本",     "コンテキスト", "入力",    "トークン", "プロンプト",
              "컨텍스트", "입력",   "토큰",  "프롬프트", "онтекст",      "токен",   "ngữ cảnh", "message size"});
  const bool has_excess = mentions(words, {"too long",     "too large",      "too many tokens",
                                           "exceed",       "overflow",       "range of input length",
                                           "zu lang",      "überschr",       "trop long",
                                           "dépass",       "demasiado larg", "muito long",
                                           "troppo lung",  "exced",          "supera",
                                           "过长",         "太长",           "超长",
                                           "超过",         "超出",           "超限",
                                           "過長",         "太長",           "超過",
                                           "長すぎ",       "超え",           "초과",
                                           "너무 깁",      "너무 길",        "ревыш",
                                           "слишком длин", "quá dài",        "vượt quá",
                                           "longer than"});
  const bool is_other_limit = mentions(words, {"deadline", "quota", "array too long", "id': string too long",
                                               "name': string too long", "额度", "配额", "频率", "并发"});
  return has_subject && has_excess && !is_other_limit;
}

std::int64_t fitted_output(const RequestSize& size) {
  const std::int64_t left = size.window - size.prompt - (size.prompt / 16);
  return std::min(size.output, std::max(left, least_output));
}

SizeDiagnosis diagnose_size(const ModelError& error, const RequestSize& size) {
  const std::string words = lower(error.detail);
  const std::vector<Count> counts = counts_in(words);
  SizeDiagnosis found{.cause = error.cause};
  if (found.cause == Cause::rejected && (size.prompt > size.window || window_by_numbers(counts, size))) {
    found.cause = Cause::overflow;
  }
  std::int64_t output = 0;
  if (found.cause == Cause::output_limit) {
    output = stated_output_limit(counts, size.output);
  } else if (found.cause == Cause::minute_limit) {
    found.tokens_a_minute = count_after(counts, {"limit"});
    const auto requested = count_after(counts, {"requested"});
    output = requested && found.tokens_a_minute ? size.output - (*requested - *found.tokens_a_minute) : size.output / 2;
  } else if (found.cause == Cause::overflow) {
    found.window = window_in(counts, size);
    const std::int64_t window = std::min(size.window, found.window.value_or(size.window));
    output = fitted_output({size.prompt, size.output, window});
    // The server may count the prompt higher than we do.
    const bool counts_output = names_output_limit(words) || std::ranges::count(counts, size.output, &Count::value) > 0;
    if (output == size.output && counts_output) output /= 2;
    // A reply should not be squeezed where the conversation can be.
    if (size.prompt >= window || output < std::min(window / 8, 8 * least_output)) output = 0;
  }
  if (output >= least_output && output < size.output) found.output = output;
  return found;
}

}  // namespace crewd::model
