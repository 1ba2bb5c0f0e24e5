#include "changes.hpp"

#include <algorithm>
#include <charconv>
#include <iterator>
#include <map>

#include <fmt/format.h>

#include "crewd/base/json_codec.hpp"

namespace crewd::undo {
namespace {

/// Each field ends in a zero byte, which no path holds.
void put_entry(std::string& text, std::string_view path, const Entry& entry) {
  fmt::format_to(std::back_inserter(text), "{1}{0}{2}{0}{3}{0}{4}{0}{5}{0}{6}{0}", '\0', path,
                 static_cast<char>(entry.kind), entry.mode, entry.size, entry.stamp, entry.content);
}

std::string_view take_field(std::string_view& text, char end = '\0') {
  const std::string_view field = text.substr(0, text.find(end));
  text.remove_prefix(std::min(field.size() + 1, text.size()));
  return field;
}

std::pair<std::string, Entry> take_entry(std::string_view& text) {
  std::string path(take_field(text));
  Entry entry;
  if (const std::string_view kind = take_field(text); !kind.empty()) entry.kind = static_cast<Kind>(kind.front());
  for (std::uint64_t* number : {&entry.mode, &entry.size, &entry.stamp}) {
    const std::string_view digits = take_field(text);
    std::from_chars(digits.data(), digits.data() + digits.size(), *number);
  }
  entry.content = take_field(text);
  return {std::move(path), std::move(entry)};
}

}  // namespace

std::string written(const Listing& listing) {
  std::string text;
  for (const auto& [path, entry] : listing) put_entry(text, path, entry);
  return text;
}

Listing read_listing(std::string_view text) {
  constexpr std::size_t usual_entry = 100;
  Listing listing(text.size() / usual_entry);
  while (!text.empty()) listing.insert(take_entry(text));
  return listing;
}

std::string written(const Record& record) {
  std::string text = to_text(encode(record.author)) + "\n";
  for (const Step& step : record.steps) {
    put_entry(text, "", {});
    for (const Change& change : step) {
      put_entry(text, change.path, change.before);
      put_entry(text, "", change.after);
    }
  }
  return text;
}

Record read_record(std::string_view text) {
  Record record{decode<Author>(parse_json_or_null(take_field(text, '\n')))};
  while (!text.empty()) {
    auto [path, before] = take_entry(text);
    if (path.empty() || record.steps.empty()) record.steps.emplace_back();
    if (!path.empty()) record.steps.back().push_back({std::move(path), std::move(before), take_entry(text).second});
  }
  return record;
}

Step net_changes(const Record& record) {
  std::map<std::string_view, Change> by_path;
  for (const Step& step : record.steps) {
    for (const Change& change : step) by_path.try_emplace(change.path, change).first->second.after = change.after;
  }
  Step net;
  for (auto& [path, change] : by_path) {
    if (!change.before.same_as(change.after)) net.push_back(std::move(change));
  }
  return net;
}

std::string_view git_folder_of(std::string_view path) {
  for (std::string_view rest = path; !rest.empty();) {
    const std::string_view name = take_field(rest, '/');
    if (name == ".git") return {path.begin(), name.end()};
  }
  return {};
}

std::string_view parent_of(std::string_view path) {
  const std::size_t slash = path.rfind('/');
  return path.substr(0, slash == std::string_view::npos ? 0 : slash);
}

}  // namespace crewd::undo
