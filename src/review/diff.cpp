#include "crewd/review/diff.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <fstream>
#include <optional>
#include <unordered_map>
#include <vector>

#include "crewd/base/async.hpp"
#include "crewd/base/git.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/phrases/reviews.hpp"

namespace crewd::review {
namespace {

constexpr std::size_t most_lines_compared = 100'000;
constexpr std::string_view utf8_mark = "\xEF\xBB\xBF";

/// The event loop waits too. Git takes a few milliseconds for a role file.
constexpr std::chrono::seconds longest_git_silence{2};

/// What `git <arguments> <a file for each text>` prints.
Result<std::string> run_git_on(std::vector<std::string> arguments, const std::vector<std::string>& texts) {
  std::error_code error;
  std::string folder = fs::temp_directory_path(error) / "crewd-git-XXXXXX";
  if (error) return fail("there is no folder for temporary files: {}", error.message());
  if (::mkdtemp(folder.data()) == nullptr) return system_failure(folder);
  const Finally remove([&] { fs::remove_all(folder, error); });
  for (std::size_t index = 0; index < texts.size(); ++index) {
    arguments.push_back(std::to_string(index));
    if (!(std::ofstream(folder + "/" + arguments.back()) << texts[index] << std::flush)) return system_failure(folder);
  }
  Git::Setting setting{.work_tree = folder, .longest_silence = longest_git_silence};
  if (const char* path = std::getenv("PATH")) setting.programs = path;
  return Git(setting, std::move(arguments)).finish(Git::Exit::any_with_output);
}

/// Git is given a number for each line. So no text reaches a temporary file, and none is taken for a conflict marker.
class LineNumbers {
 public:
  /// The text must outlive this.
  std::string encode(std::string_view text) {
    std::string encoded;
    for (std::string_view line : lines_with_ends(text)) {
      if (line.ends_with('\n')) line.remove_suffix(1);
      const auto [known, added] = numbers_.try_emplace(line, lines_.size());
      if (added) lines_.push_back(line);
      encoded += fmt::format("{}\n", known->second);
    }
    return encoded;
  }

  [[nodiscard]] std::string_view decode(std::string_view number) const {
    return lines_.at(static_cast<std::size_t>(to_integer(without_line_end(number)).value()));
  }

 private:
  std::vector<std::string_view> lines_;
  std::unordered_map<std::string_view, std::size_t> numbers_;
};

/// A text, and apart from it how it was saved. What it gives no sign of is empty.
struct SavedText {
  explicit SavedText(std::string_view bytes) : marked(bytes.starts_with(utf8_mark)) {
    body = bytes.substr(*marked ? utf8_mark.size() : 0);
    if (!body.empty()) ends_line = body.ends_with('\n');
    for (const std::string_view line : lines_with_ends(body)) {
      if (!line.ends_with('\n')) break;
      mixed |= crlf && *crlf != line.ends_with("\r\n");
      crlf = line.ends_with("\r\n");
    }
  }

  void drop_returns() { body = replace_all(body, "\r\n", "\n"); }

  std::string body;
  std::optional<bool> marked;
  std::optional<bool> ends_line;
  std::optional<bool> crlf;
  bool mixed = false;  ///< Some lines end in CRLF, and some in LF.
};

Result<> check_lines(std::initializer_list<std::string_view> texts) {
  if (std::ranges::none_of(texts, [](auto text) { return has_more_lines_than(text, most_lines_compared); })) return {};
  return fail("it has over {} lines", most_lines_compared);
}

Result<std::string> hunks_between(std::string_view before, std::string_view after) {
  CREWD_TRY(check_lines({before, after}));
  SavedText old_text(before);
  SavedText new_text(after);
  old_text.drop_returns();
  new_text.drop_returns();
  LineNumbers numbers;
  CREWD_TRY(const auto& printed, run_git_on({"diff", "--no-index", "--unified=2"},
                                            {numbers.encode(old_text.body), numbers.encode(new_text.body)}));
  std::string hunks;
  for (const std::string_view line : lines_with_ends(printed)) {
    if (line.starts_with("@@")) {
      hunks += line;
    } else if (!hunks.empty()) {
      hunks += fmt::format("{}{}\n", line.front(), numbers.decode(line.substr(1)));
    }
  }
  return hunks;
}

using MergedLines = std::vector<std::string_view>;

/// Git calls it a conflict when two edits merely touch. But rules and notes are added one below the other, so a later
/// edit may begin where the change ends. One directly above may be a heading that makes the lines somebody else's.
std::optional<MergedLines> settle(const MergedLines& current, const MergedLines& after, MergedLines before) {
  const auto [below, later] = std::ranges::mismatch(after, current);
  const auto untouched = after.end() - below;
  if (below == after.begin() || untouched > std::ssize(before)) return std::nullopt;
  if (!std::equal(below, after.end(), before.end() - untouched)) return std::nullopt;
  before.erase(before.end() - untouched, before.end());
  before.insert(before.end(), later, current.end());
  return before;
}

/// The lines of `merge-file --diff3`, if each of its conflicts can be settled.
std::optional<MergedLines> settle_all(std::string_view printed) {
  MergedLines merged;
  std::vector<MergedLines> sides;
  for (const std::string_view line : lines_with_ends(printed)) {
    if (line.starts_with('>')) {
      const auto settled = settle(sides.at(0), sides.at(1), sides.at(2));
      if (!settled) return std::nullopt;
      merged.insert(merged.end(), settled->begin(), settled->end());
      sides.clear();
    } else if (std::string_view("<|=").contains(line.front())) {
      sides.emplace_back();
    } else {
      (sides.empty() ? merged : sides.back()).push_back(line);
    }
  }
  return merged;
}

}  // namespace

std::string unified_diff(std::string_view before, std::string_view after) {
  const Result<std::string> hunks = hunks_between(before, after);
  if (!hunks) return fmt::format("(the difference cannot be shown: {})\n", hunks.error().message);
  return hunks->empty() ? "(only line ends or the encoding differ)\n" : *hunks;
}

Result<std::string> merge_without(std::string_view before, std::string_view after, std::string_view current) {
  if (current == after || current == before) return std::string(before);
  CREWD_TRY(check_lines({before, after, current}));
  if (before.contains('\0') || after.contains('\0') || current.contains('\0')) return fail("it is not UTF-8 text");
  std::array texts{SavedText(current), SavedText(after), SavedText(before)};
  const bool uniform = std::ranges::none_of(texts, &SavedText::mixed);
  LineNumbers numbers;
  std::vector<std::string> encoded;
  for (SavedText& text : texts) {
    if (uniform) text.drop_returns();
    encoded.push_back(numbers.encode(text.body));
  }
  CREWD_TRY(const auto& printed, run_git_on({"merge-file", "--stdout", "--diff3"}, encoded));
  const auto lines = settle_all(printed);
  if (!lines) return phrases::edits_collide.error();

  const auto merged = [&](std::optional<bool> SavedText::* trait) {
    const auto &now = texts[0].*trait, &changed = texts[1].*trait, &old = texts[2].*trait;
    return ((old && now == changed) || !now ? old : now).value_or(false);
  };
  const std::string_view line_end = uniform && merged(&SavedText::crlf) ? "\r\n" : "\n";
  std::string text(merged(&SavedText::marked) ? utf8_mark : "");
  for (const std::string_view line : *lines) text.append(numbers.decode(line)).append(line_end);
  if (!lines->empty() && !merged(&SavedText::ends_line)) text.resize(without_line_end(text).size());
  return text;
}

}  // namespace crewd::review
