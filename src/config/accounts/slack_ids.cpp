#include "slack_ids.hpp"

#include "crewd/base/text.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t shortest_real_id = 9;

/// `initials` are the letters that such ids start with, and `sigil` is what marks a name.
Reference parse_reference(std::string_view written, std::string_view initials, char sigil, std::string_view kind) {
  std::string_view text = trim(written);
  if (text.starts_with(sigil)) return {.name = lower(text.substr(1))};
  if (text.size() > 3 && text.front() == '<' && text[1] == sigil && text.back() == '>') {
    return {.id = upper(text.substr(2, text.find_first_of("|>") - 2))};
  }
  const bool labelled = lower(text).contains(kind);
  text.remove_prefix(text.rfind(':') + 1);
  if (text.starts_with(sigil)) return {.name = lower(text.substr(1))};
  const std::string id = upper(text);
  if (id.empty() || !initials.contains(id.front()) ||
      id.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789") != std::string::npos) {
    return {.name = lower(text)};
  }
  const std::size_t first_digit = id.find_first_of("0123456789");
  const bool has_digit = first_digit != std::string::npos;
  const bool is_long = id.size() >= shortest_real_id;
  if (labelled || (id == text && has_digit) || (first_digit == 1 && is_long)) return {.id = id};
  const bool may_be_id = id == text || first_digit == 1 || (has_digit && is_long);
  return {.id = may_be_id ? id : "", .name = lower(text)};
}

bool is_for_other_platform(const Setting& item) {
  if (item.is(Node::Kind::number)) return true;
  const std::string text = lower(item.node().text);
  return text.contains(':') && !text.starts_with("slack:") && !text.starts_with("user:") && !text.starts_with("team:");
}

void add_person(const Setting& item, bool match_names, People& people) {
  const Result<std::string> text = item.filled_in();
  if (text == "*") return people.ids.push_back(*text);
  const Reference user = text ? user_reference(*text) : Reference{.id = nobody};
  if (!user.id.empty()) people.ids.push_back(user.id);
  if (match_names && !user.name.empty()) {
    people.names.push_back(user.name);
  } else if (user.id.empty()) {
    item.warn("is not a Slack user id, so it matches nobody. Use the id (U...) from the person's profile.");
    people.ids.emplace_back(nobody);
  }
}

}  // namespace

Reference channel_reference(std::string_view written) { return parse_reference(written, "CGD", '#', "channel:"); }

Reference user_reference(std::string_view written) { return parse_reference(written, "UWB", '@', "user:"); }

Rule<People> read_people(const Setting& list, PeopleOptions options) {
  Rule<People> rule{.source = list.source()};
  const std::vector<Setting> items = list.items();
  if (list.doubtful() || (list.is(Node::Kind::array) && items.empty() && !list.node().children.empty())) {
    rule.value.ids = {nobody};
    return rule;
  }
  for (const Setting& item : items) {
    if (options.shared_with_other_platforms && is_for_other_platform(item)) continue;
    add_person(item, options.match_names, rule.value);
  }
  return rule;
}

std::vector<std::string> read_channel_ids(const Setting& list) {
  if (list.doubtful()) return {nobody};
  std::vector<std::string> ids;
  for (const Setting& item : list.items()) {
    const Result<std::string> text = item.filled_in();
    const std::string id = text ? channel_reference(*text).id : nobody;
    if (id.empty()) item.warn("is not a Slack channel id. Use the id (C...) from the channel's details.");
    ids.push_back(id.empty() ? nobody : id);
  }
  return ids;
}

}  // namespace crewd::config
