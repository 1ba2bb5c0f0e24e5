#include "crewd/config/setting.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crewd/base/text.hpp"

#include "secrets/sensitive.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t bytes_per_value = 32;

std::size_t bytes_under(const Node& node) {
  std::size_t bytes = bytes_per_value + node.text.size();
  for (const Node& child : node.children) bytes += bytes_under(child);
  return bytes;
}

bool is_typo_of(std::string_view written, std::string_view key) {
  return equal_ignoring_case(written, key) || !did_you_mean(written, std::array{std::string(key)}).empty();
}

}  // namespace

std::string unset_message(std::string_view name) {
  return fmt::format("uses ${{{}}}, which is not set. Set it in the environment or in the state folder's .env.", name);
}

Setting::Setting(const Node* node, Marks* marks, Doubt doubt)
    : node_(node && node->kind != Node::Kind::null ? node : nullptr),
      marks_(marks),
      doubt_(node_ ? doubt : Doubt::none) {
  if (node) marks_->seen.insert(node);
  if (node_) charge(bytes_per_value + node_->text.size());
}

void Setting::charge(std::size_t bytes) const {
  marks_->loaded_bytes += bytes;
  if (marks_->loaded_bytes > max_loaded_bytes) throw TooLarge(source());
}

void Setting::charge_copy() const {
  if (node_) charge(bytes_under(*node_));
}

Expectation* Setting::expectation() const {
  return readable() && node_ == marks_->expectation.node ? &marks_->expectation : nullptr;
}

void Setting::expect(std::string_view values) const {
  if (Expectation* expected = expectation(); expected && expected->values.empty()) expected->values = values;
}

void Setting::expect_by_default(std::string_view value) const {
  if (Expectation* expected = expectation()) expected->usual = value;
}

void Setting::expect_usually(std::string_view value) const {
  if (Expectation* expected = expectation(); expected && expected->values.empty()) expected->usual = value;
}

void Setting::expect_usually(std::int64_t value, std::int64_t least) const {
  if (expectation() && value >= least) expect_usually(std::to_string(value));
}

bool Setting::opens() const {
  if (readable() && !node_->is_object()) warn("must be an object, written as { key: value }.");
  return is(Node::Kind::object);
}

Setting Setting::operator[](std::string_view key) const {
  if (!opens()) return {node_, marks_, Doubt::unreadable};
  charge(bytes_per_value + node_->children.size());
  std::vector<std::string>& asked = marks_->asked[node_];
  if (std::ranges::find(asked, key) == asked.end()) asked.emplace_back(key);
  return {node_->find(key), marks_, doubt_};
}

Setting Setting::guard(std::string_view key) const { return exact_or_typo(key, false); }

Setting Setting::guard_section(std::string_view key) const { return exact_or_typo(key, true); }

Setting Setting::exact_or_typo(std::string_view key, bool objects_only) const {
  const Setting exact = (*this)[key];
  if (exact || !node_ || node_->find(key)) return exact;
  const std::vector<std::string>& asked = marks_->asked[node_];
  for (const Node& child : node_->children) {
    if (objects_only && !child.is_object()) continue;
    if (std::ranges::find(asked, child.key) != asked.end() || child.is_comment() || !is_typo_of(child.key, key))
      continue;
    marks_->report.warn(child.source(), fmt::format("is not a setting. Did you mean \"{}\"? Until it is corrected it "
                                                    "can take access away but not grant it.",
                                                    key));
    return {&child, marks_, Doubt::misspelt};
  }
  return exact;
}

bool Setting::fully_read() const {
  return !node_ || std::ranges::all_of(node_->children, [&](const Node& child) {
    return marks_->seen.contains(&child) || child.is_comment();
  });
}

std::vector<Setting> Setting::children() const {
  std::vector<Setting> all;
  for (const Node& child : node_->children) {
    if (const Setting one(&child, marks_, doubt_); one) all.push_back(one);
  }
  return all;
}

std::vector<Setting> Setting::members() const {
  if (Expectation* expected = expectation()) expected->is_map = true;
  return opens() ? children() : std::vector<Setting>{};
}

std::vector<Setting> Setting::items() const {
  if (!readable()) return {};
  if (Expectation* expected = expectation()) expected->is_list = true;
  return node_->is_array() ? children() : std::vector{*this};
}

std::optional<bool> Setting::flag() const { return choice<bool>({{"true", true}, {"false", false}}); }

std::optional<double> Setting::number(double least, double most) const {
  if (!readable()) return std::nullopt;
  if (expectation()) expect(fmt::format("{} to {}", least, most));
  std::optional<double> value;
  if (node_->kind == Node::Kind::number) value = node_->number;
  if (const auto written = to_integer(trim(node_->text))) value = static_cast<double>(*written);
  if (value && *value >= least && *value <= most) return value;
  warn(node_->unset_variable.empty() ? fmt::format("must be a number from {} to {}; it is ignored.", least, most)
                                     : unset_message(node_->unset_variable));
  return std::nullopt;
}

std::optional<std::int64_t> Setting::integer(std::int64_t least, std::int64_t most) const {
  const std::optional<double> value = number(static_cast<double>(least), static_cast<double>(most));
  if (!value) return std::nullopt;
  if (std::trunc(*value) == *value) return static_cast<std::int64_t>(*value);
  warn("must be a whole number; it is ignored.");
  return std::nullopt;
}

Result<std::string> Setting::checked_text() const {
  if (!readable()) return fail("{} has no usable value.", describe(source()));
  expect("text");
  if (!node_->is_string()) return refuse("must be text, in quotes.");
  if (!node_->unset_variable.empty()) return refuse(unset_message(node_->unset_variable));
  return node_->text;
}

std::optional<std::string> Setting::text() const {
  if (!readable()) return std::nullopt;
  Result<std::string> value = checked_text();
  return value ? std::optional(std::move(*value)) : std::nullopt;
}

void Setting::read(std::string& target) const {
  expect_usually(target);
  target = text().value_or(target);
}

Result<std::string> Setting::filled_in() const {
  CREWD_TRY(const auto& value, checked_text());
  if (trim(value).empty()) return refuse("is empty. Fill it in, or remove it.");
  if (is_placeholder(value)) return refuse("is still a placeholder. Put the real value in its place.");
  return std::string(trim(value));
}

std::vector<std::string> Setting::texts() const {
  std::vector<std::string> all;
  for (const Setting& item : items()) {
    if (std::optional<std::string> one = item.text()) all.push_back(std::move(*one));
  }
  return all;
}

std::optional<std::size_t> Setting::index_among(const std::vector<std::string>& names, std::string_view instead) const {
  if (!readable()) return std::nullopt;
  if (expectation()) expect(join(names, ", "));
  const std::string written =
      node_->kind == Node::Kind::boolean ? (node_->boolean ? "true" : "false") : lower(trim(node_->text));
  const auto found = std::ranges::find(names, written);
  if (found != names.end()) return found - names.begin();
  const std::string fault = node_->unset_variable.empty()
                                ? fmt::format("must be one of: {}.{}", join(names, ", "), did_you_mean(written, names))
                                : unset_message(node_->unset_variable);
  warn(instead.empty() ? fault + " It is ignored." : fmt::format("{} Until then it counts as {}.", fault, instead));
  return std::nullopt;
}

void Setting::restrict(Rule<bool>& rule, bool strictest) const {
  if (strictest) return restrict<bool>(rule, {{"true", true}, {"false", false}});
  restrict<bool>(rule, {{"false", false}, {"true", true}});
}

bool Setting::left_on() const {
  Rule<bool> rule{true};
  restrict(rule, false);
  return rule.value;
}

void Setting::warn(std::string message) const {
  if (readable()) marks_->report.warn(source(), std::move(message));
}

std::unexpected<Error> Setting::refuse(std::string message) const {
  warn(message);
  return std::unexpected(Error{describe(Diagnostic{.source = source(), .message = std::move(message)})});
}

void Setting::require(Node::Kind kind) const {
  if (!readable() || node_->kind == kind) return;
  marks_->report.error(source(), kind == Node::Kind::array ? "must be a list, written as [ ... ]."
                                                           : "must be an object, written as { key: value }.");
}

bool Setting::has_at_most(std::size_t most, std::string_view plural) const {
  if (!is(Node::Kind::object) || node_->children.size() <= most) return true;
  marks_->report.error(source(), fmt::format("has more than {} {}. Remove some.", most, plural));
  return false;
}

std::string Setting::suggest(std::string_view word, std::span<const std::string> candidates) const {
  return ++marks_->suggestions > Report::max_warnings ? "" : did_you_mean(word, candidates);
}

}  // namespace crewd::config
