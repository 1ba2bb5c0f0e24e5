#include "id_lists.hpp"

#include <algorithm>
#include <cmath>

#include "crewd/base/text.hpp"

namespace crewd::config {
namespace {

bool is_for_other_platform(const Platform& platform, const Setting& item) {
  if (item.is(Node::Kind::number)) return platform.user(written_id(item).value_or("")).id.empty();
  const std::string text = lower(item.node().text);
  const std::string label = text.substr(0, text.find(':'));
  const bool is_ours = !platform.user(item.node().text).id.empty();
  if (label != text && label != "user")
    return label != platform.name && label != "team" && (!is_ours || find_platform(label) != nullptr);
  return !is_ours && std::ranges::any_of(
                         platforms(), [&](const Platform* other) { return !other->user(item.node().text).id.empty(); });
}

void add_person(const Platform& platform, const Setting& item, bool match_names, People& people) {
  const Result<std::string> text = written_id(item);
  if (text == "*") return people.ids.push_back(*text);
  const Reference user = text ? platform.user(*text) : Reference{.id = nobody};
  if (!user.id.empty()) people.ids.push_back(user.id);
  if (match_names && !user.name.empty()) {
    people.names.push_back(user.name);
  } else if (user.id.empty()) {
    item.warn(
        fmt::format("is not a {} user id, so it matches nobody. Use the id from the person's profile, such as {}.",
                    platform.title, platform.example_user));
    people.ids.emplace_back(nobody);
  }
}

}  // namespace

Result<std::string> written_id(const Setting& setting) {
  constexpr double exact_below = 0x1p53;
  if (!setting.is(Node::Kind::number)) return setting.filled_in();
  const double number = setting.node().number;
  if (std::abs(number) < exact_below && number == std::trunc(number)) return fmt::format("{:.0f}", number);
  return setting.refuse("must be in quotes: as a number it loses digits.");
}

Rule<People> read_people(const Platform& platform, const Setting& list, PeopleOptions options) {
  Rule<People> rule{.source = list.source()};
  const std::vector<Setting> items = list.items();
  if (list.doubtful() || (list.is(Node::Kind::array) && items.empty() && !list.node().children.empty())) {
    rule.value.ids = {nobody};
    return rule;
  }
  for (const Setting& item : items) {
    if (options.shared_with_other_platforms && is_for_other_platform(platform, item)) continue;
    add_person(platform, item, options.match_names, rule.value);
  }
  return rule;
}

std::vector<std::string> read_channel_ids(const Platform& platform, const Setting& list) {
  if (list.doubtful()) return {nobody};
  std::vector<std::string> ids;
  for (const Setting& item : list.items()) {
    const Result<std::string> text = written_id(item);
    const std::string id = text ? platform.channel(*text).id : nobody;
    if (id.empty()) {
      item.warn(fmt::format("is not a {} channel id. Use the id from the channel's details, such as {}.",
                            platform.title, platform.example_channel));
    }
    ids.push_back(id.empty() ? nobody : id);
  }
  return ids;
}

std::vector<std::string> ids_meant(std::string_view written) {
  written = trim(written);
  const std::string label = written.contains(':') ? lower(written.substr(0, written.find(':'))) : "";
  const std::string_view id = written.substr(written.rfind(':') + 1);
  if (label == local_platform().name) return {local_platform().id(id)};
  std::vector<std::string> ids;
  for (const Platform* platform : platforms()) {
    if (label.empty() || label == platform->name) ids.push_back(platform->id(id));
  }
  return ids;
}

void add_linked_ids(const Setting& file, const Platform& platform, std::span<const std::string> people,
                    std::vector<std::string>& ids) {
  for (const Setting& person : file["session"]["identityLinks"].members()) {
    std::vector<std::string> theirs;
    for (const std::string& written : person.texts()) {
      const Platform* named = written.contains(':') ? find_platform(trim(split(written, ':').front())) : nullptr;
      if (named != nullptr) theirs.push_back(ids_meant(written).front());
    }
    if (std::ranges::find_first_of(theirs, people) == theirs.end()) continue;
    for (std::string& id : theirs) {
      if (&platform_of(id) == &platform && !has_id(ids, id)) ids.push_back(std::move(id));
    }
  }
}

}  // namespace crewd::config
