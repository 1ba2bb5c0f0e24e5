#include "crewd/browser/profile.hpp"

#include <mutex>

#include "crewd/base/text.hpp"

namespace crewd::browser {
namespace {

constexpr std::size_t largest_profile = std::size_t{16} << 20;

Json cookie_at(const Cookies& cookies, const std::string& key) {
  return cookies.contains(key) ? cookies.at(key) : Json();
}

}  // namespace

Cookies cookies_in(const std::vector<Json>& list) {
  Cookies cookies;
  for (const Json& given : list) {
    Json cookie = Json::object();
    for (const char* field : {"name", "value", "domain", "path", "secure", "httpOnly", "sameSite", "partitionKey"}) {
      if (given.contains(field)) cookie[field] = given[field];
    }
    // One for the session has -1. A fraction of a second would not come back the same.
    if (const Json& expires = member(given, "expires"); expires.is_number() && expires > 0)
      cookie["expires"] = static_cast<std::int64_t>(std::min(expires.get<double>(), 1e12));
    const std::string key = to_text(Json::array(
        {member(given, "domain"), member(given, "path"), member(given, "name"), member(given, "partitionKey")}));
    cookies[key] = std::move(cookie);
  }
  return cookies;
}

Result<Cookies> read_cookies_txt(std::string_view text) {
  constexpr std::string_view http_only = "#HttpOnly_";
  std::vector<Json> list;
  int number = 0;
  for (std::string_view line : lines(text)) {
    ++number;
    const bool hidden = line.starts_with(http_only);
    if (hidden) line.remove_prefix(http_only.size());
    if (trim(line).empty() || line.starts_with('#')) continue;
    const std::vector<std::string_view> fields = split(line, '\t');
    if (fields.size() != 7)
      return fail("line {} does not have the seven fields of a cookies.txt, between tabs", number);
    const bool lacks_dot = fields[1] == "TRUE" && !fields[0].starts_with('.');
    list.push_back({{"domain", fmt::format("{}{}", lacks_dot ? "." : "", fields[0])},
                    {"path", fields[2]},
                    {"secure", fields[3] == "TRUE"},
                    {"httpOnly", hidden},
                    {"expires", to_integer(fields[4].substr(0, fields[4].find('.'))).value_or(0)},
                    {"name", fields[5]},
                    {"value", fields[6]}});
  }
  if (list.empty()) return fail("it holds no cookies");
  return cookies_in(list);
}

void merge_cookies(Cookies& kept, const Cookies& before, const Cookies& now) {
  for (const auto& [key, cookie] : now) {
    if (cookie_at(kept, key) == cookie_at(before, key)) kept[key] = cookie;
  }
  for (const auto& [key, cookie] : before) {
    if (!now.contains(key) && cookie_at(kept, key) == cookie) kept.erase(key);
  }
}

Result<Cookies> change_profile(const fs::path& file, const std::function<void(Cookies&)>& change) {
  static std::mutex one_at_a_time;
  const std::scoped_lock lock(one_at_a_time);
  Cookies before;
  if (std::error_code ignored; fs::exists(file, ignored)) {
    CREWD_TRY(const auto& text, read_file(file, largest_profile));
    before = cookies_in(array_at(parse_json_or_null(text), "cookies"));
  }
  Cookies cookies = before;
  change(cookies);
  if (cookies == before) return cookies;
  Json list = Json::array();
  for (const auto& [key, cookie] : cookies) list.push_back(cookie);
  CREWD_TRY(write_file(file, to_text({{"cookies", std::move(list)}})));
  return cookies;
}

}  // namespace crewd::browser
