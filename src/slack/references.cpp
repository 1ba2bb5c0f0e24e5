#include "references.hpp"

#include "crewd/base/text.hpp"

#include "timestamp.hpp"

namespace crewd::slack {
namespace {

using config::Reference;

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

/// A permalink writes 1700000000.000100 as p1700000000000100.
std::string with_point(std::string_view id) {
  if (id.starts_with('p')) id.remove_prefix(1);
  std::string ts(id);
  if (!ts.contains('.') && ts.size() > ts_decimals) ts.insert(ts.size() - ts_decimals, ".");
  return ts;
}

}  // namespace

Reference channel_reference(std::string_view written) {
  Reference channel = parse_reference(written, "CGD", '#', "channel:");
  if (channel.id.starts_with('D')) channel.kind = Reference::Kind::direct;
  return channel;
}

Reference user_reference(std::string_view written) {
  Reference user = parse_reference(written, "UWB", '@', "user:");
  user.kind = Reference::Kind::person;
  return user;
}

bool is_user_id(std::string_view id) { return id.starts_with('U') || id.starts_with('W'); }

Result<config::MessageLink> parse_link(std::string_view text) {
  constexpr std::string_view archives = "/archives/";
  std::string_view rest = trim(text);
  if (rest.starts_with('<')) rest.remove_prefix(1);
  rest = rest.substr(0, rest.find_first_of("?#|>"));

  config::MessageLink link;
  if (const auto at = rest.find(archives); at == std::string_view::npos) {
    link.message = with_point(rest);
  } else if (const auto path = split(rest.substr(at + archives.size()), '/'); path.size() >= 2) {
    link = {.conversation = upper(path[0]), .message = with_point(path[1])};
  }
  if (is_ts(link.message)) return link;
  return fail(R"("{}" names no Slack message. Use "Copy link" in the message's menu, or a ts like 1700000000.000100)",
              excerpt(text, 200));
}

}  // namespace crewd::slack
