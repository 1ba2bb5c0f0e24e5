// Typed access to a tree. Looking a key up marks it as read, and what nobody looks up is reported afterwards
// (leftovers.hpp). A value of the wrong kind is a warning and reads as absent, except through restrict().
#pragma once

#include <cstddef>
#include <cstdint>
#include <exception>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <unordered_set>
#include <utility>
#include <vector>

#include "crewd/base/result.hpp"
#include "crewd/config/account.hpp"
#include "crewd/config/node.hpp"
#include "crewd/config/report.hpp"

namespace crewd::config {

/// A shared setting is read or copied for each agent, account or channel that inherits it, so a small file can stand
/// for a vast configuration. This bounds what a load builds, in rough bytes.
inline constexpr std::size_t max_loaded_bytes = std::size_t{128} << 20;

/// Thrown by any use of a Setting that passes max_loaded_bytes.
struct TooLarge : std::exception {
  explicit TooLarge(Source place) : source(std::move(place)) {}
  Source source;
};

/// What the readers took one value to be. It is how keys.hpp learns the settings.
struct Expectation {
  const Node* node = nullptr;
  std::string values;  ///< "text", or the range, or the choices.
  std::string usual;   ///< The default, if the reader had it at hand.
  bool is_list = false;
  bool is_map = false;
};

/// What has been looked up so far.
struct Marks {
  Report& report;
  std::unordered_set<const Node*> seen;
  /// The keys asked of each object. One of which nothing was asked counts as read whole.
  std::unordered_map<const Node*, std::vector<std::string>> asked;
  std::size_t loaded_bytes = 0;
  std::size_t suggestions = 0;
  Expectation expectation;
};

template <class T>
using Choices = std::initializer_list<std::pair<std::string_view, T>>;

/// A place in the tree, which may be empty. Valid while the tree and the marks are.
class Setting {
 public:
  Setting(const Node& root, Marks& marks) : Setting(&root, &marks, Doubt::none) {}

  /// The member of that name. Null counts as absent.
  Setting operator[](std::string_view key) const;
  /// The same for a key that restricts access: if it is absent, a key that looks like a typo of it stands in.
  [[nodiscard]] Setting guard(std::string_view key) const;
  /// The same where only an object can be the typo, for a key that is close to ordinary words.
  [[nodiscard]] Setting guard_section(std::string_view key) const;
  [[nodiscard]] Setting otherwise(const Setting& fallback) const { return node_ ? *this : fallback; }
  [[nodiscard]] std::vector<Setting> members() const;
  /// A single value reads as a list of one.
  [[nodiscard]] std::vector<Setting> items() const;

  explicit operator bool() const { return node_ != nullptr; }
  /// Its key is misspelt, or the section that should hold it is not an object.
  [[nodiscard]] bool doubtful() const { return doubt_ != Doubt::none; }
  [[nodiscard]] bool is(Node::Kind kind) const { return readable() && node_->kind == kind; }
  /// Every member has been looked up.
  [[nodiscard]] bool fully_read() const;
  /// Only for a setting that is present.
  [[nodiscard]] const Node& node() const { return *node_; }
  [[nodiscard]] const std::string& key() const { return node_->key; }
  [[nodiscard]] Source source() const { return node_ ? node_->source() : Source{}; }

  [[nodiscard]] std::optional<bool> flag() const;
  [[nodiscard]] std::optional<double> number(double least, double most) const;
  [[nodiscard]] std::optional<std::int64_t> integer(std::int64_t least, std::int64_t most) const;
  /// Absent also when it uses a variable that is not set.
  [[nodiscard]] std::optional<std::string> text() const;
  /// Trimmed text that is no placeholder. The error, which is also warned about, names the place and the fix.
  [[nodiscard]] Result<std::string> filled_in() const;
  [[nodiscard]] std::vector<std::string> texts() const;

  template <class T>
  [[nodiscard]] std::optional<T> choice(Choices<T> choices) const {
    const std::optional<std::size_t> index = index_among(names_of(choices));
    return index ? std::optional(choices.begin()[*index].second) : std::nullopt;
  }

  /// These leave `target` alone unless there is a good value.
  void read(bool& target) const { read<bool>(target, {{"true", true}, {"false", false}}); }
  void read(std::string& target) const;
  template <class T>
  void read(T& target, std::int64_t least, std::int64_t most) const {
    if constexpr (requires { target.count(); }) {
      expect_usually(target.count(), least);
    } else {
      expect_usually(static_cast<std::int64_t>(target), least);
    }
    if (const auto value = integer(least, most)) target = static_cast<T>(*value);
  }
  template <class T>
  void read(T& target, Choices<T> choices) const {
    expect_usually(name_of(target, choices));
    target = choice(choices).value_or(target);
  }

  /// Reads a setting that restricts access. A value that cannot be understood gives the strictest choice, and one
  /// under a misspelt key counts only if it is stricter than `rule`.
  template <class T>
  void restrict(Rule<T>& rule, Choices<T> strictest_first) const {
    if (!node_) return;
    expect_usually(name_of(rule.value, strictest_first));
    const std::vector<std::string> names = names_of(strictest_first);
    const std::size_t index = index_among(names, names.front()).value_or(0);
    // `rule` may be a default that has no name, and that is looser than all but the last choice.
    if (doubtful() && index + 1 == names.size()) return;
    for (std::size_t stricter = 0; doubtful() && stricter <= index; ++stricter) {
      if (strictest_first.begin()[stricter].second == rule.value) return;
    }
    rule = {strictest_first.begin()[index].second, source()};
  }
  void restrict(Rule<bool>& rule, bool strictest) const;
  /// A switch that is on unless it is, or may have been meant to be, turned off.
  [[nodiscard]] bool left_on() const;

  /// Says what the value should be, for the list of settings. The first word on it holds.
  void expect(std::string_view values) const;
  /// Corrects its default there, for a reader that chooses one after the value has been read.
  void expect_by_default(std::string_view value) const;

  /// The message continues the sentence that the key's path begins.
  void warn(std::string message) const;
  /// Warns, and returns the same words as an error.
  [[nodiscard]] std::unexpected<Error> refuse(std::string message) const;
  /// For what the rest of the file makes no sense without: a value of another kind is an error.
  void require(Node::Kind kind) const;
  /// An error, and false, when it has more members than that. `plural` is what they are.
  [[nodiscard]] bool has_at_most(std::size_t most, std::string_view plural) const;
  /// did_you_mean(), for as many mistakes as a report shows.
  [[nodiscard]] std::string suggest(std::string_view word, std::span<const std::string> candidates) const;

  /// Counts memory that is taken for this setting against max_loaded_bytes. Looking it up counts its own text.
  void charge(std::size_t bytes) const;
  /// The same for a copy of what has been read from it.
  void charge_copy() const;

 private:
  enum class Doubt { none, misspelt, unreadable };

  Setting(const Node* node, Marks* marks, Doubt doubt);
  [[nodiscard]] bool readable() const { return node_ && doubt_ != Doubt::unreadable; }
  [[nodiscard]] bool opens() const;
  [[nodiscard]] Setting exact_or_typo(std::string_view key, bool objects_only) const;
  [[nodiscard]] std::vector<Setting> children() const;
  [[nodiscard]] Result<std::string> checked_text() const;
  [[nodiscard]] std::optional<std::size_t> index_among(const std::vector<std::string>& names,
                                                       std::string_view instead = {}) const;

  /// Null unless this is the value that is being asked about.
  [[nodiscard]] Expectation* expectation() const;
  void expect_usually(std::string_view value) const;
  /// A number below `least` stands for "not set".
  void expect_usually(std::int64_t value, std::int64_t least) const;

  template <class T>
  static std::string_view name_of(const T& value, Choices<T> choices) {
    for (const auto& one : choices) {
      if (one.second == value) return one.first;
    }
    return {};
  }

  template <class T>
  static std::vector<std::string> names_of(Choices<T> choices) {
    std::vector<std::string> names;
    for (const auto& one : choices) names.emplace_back(one.first);
    return names;
  }

  const Node* node_;
  Marks* marks_;
  Doubt doubt_;
};

/// "uses ${NAME}, which is not set. ..."
[[nodiscard]] std::string unset_message(std::string_view name);

}  // namespace crewd::config
