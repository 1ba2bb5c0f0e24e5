#include "crewd/base/text.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <functional>
#include <numeric>
#include <system_error>

#include <fmt/format.h>
#include <sys/random.h>
#include <unistd.h>
#include <utf8proc.h>

namespace crewd {
namespace {

char lower_char(char c) { return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c; }
char upper_char(char c) { return c >= 'a' && c <= 'z' ? static_cast<char>(c - 'a' + 'A') : c; }
bool continues_character(char c) { return (static_cast<unsigned char>(c) & 0xC0U) == 0x80U; }

/// Takes one character off the front. A byte that starts none gives -1.
utf8proc_int32_t take_character(std::string_view& text) {
  utf8proc_int32_t character = -1;
  const auto length = utf8proc_iterate(reinterpret_cast<const utf8proc_uint8_t*>(text.data()),
                                       static_cast<utf8proc_ssize_t>(text.size()), &character);
  text.remove_prefix(length > 0 ? static_cast<std::size_t>(length) : 1);
  return character;
}

std::size_t edit_distance(std::string_view from, std::string_view to) {
  std::vector<std::size_t> row(to.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char c : from) {
    std::size_t diagonal = row[0]++;
    for (std::size_t i = 1; i < row.size(); ++i) {
      const std::size_t replaced = diagonal + (lower_char(c) == lower_char(to[i - 1]) ? 0 : 1);
      diagonal = row[i];
      row[i] = std::min({replaced, row[i] + 1, row[i - 1] + 1});
    }
  }
  return row.back();
}

}  // namespace

std::string lower(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), lower_char);
  return result;
}

std::string upper(std::string_view text) {
  std::string result(text);
  std::ranges::transform(result, result.begin(), upper_char);
  return result;
}

bool equal_ignoring_case(std::string_view left, std::string_view right) {
  return std::ranges::equal(left, right, {}, lower_char, lower_char);
}

bool contains_ignoring_case(std::span<const std::string> list, std::string_view item) {
  return std::ranges::any_of(list, [&](const std::string& entry) { return equal_ignoring_case(entry, item); });
}

std::string_view trim(std::string_view text) {
  const auto is_plain = [](char c) { return c > ' ' && c < '\x7F'; };
  if (text.empty() || (is_plain(text.front()) && is_plain(text.back()))) return text;
  static constexpr std::array<std::string_view, 6> spaces{" ", "\n", "\r", "\t", "\u00A0", "\u3000"};
  for (std::size_t before = 0; before != text.size();) {
    before = text.size();
    for (const std::string_view space : spaces) {
      if (text.starts_with(space)) text.remove_prefix(space.size());
      if (text.ends_with(space)) text.remove_suffix(space.size());
    }
  }
  return text;
}

std::vector<std::string_view> split(std::string_view text, char separator) {
  std::vector<std::string_view> parts;
  for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
    parts.push_back(text.substr(0, end));
    text.remove_prefix(end + 1);
  }
  parts.push_back(text);
  return parts;
}

std::vector<std::string_view> lines(std::string_view text) {
  auto result = split(text, '\n');
  if (result.back().empty()) result.pop_back();
  for (std::string_view& line : result) {
    if (line.ends_with('\r')) line.remove_suffix(1);
  }
  return result;
}

std::string join(std::span<const std::string> parts, std::string_view separator) {
  std::string result;
  for (const std::string& part : parts) result.append(&part == parts.data() ? "" : separator).append(part);
  return result;
}

std::string replace_all(std::string_view text, std::string_view from, std::string_view to) {
  std::string result;
  for (auto at = text.find(from); !from.empty() && at != std::string_view::npos; at = text.find(from)) {
    result.append(text.substr(0, at)).append(to);
    text.remove_prefix(at + from.size());
  }
  return result.append(text);
}

std::optional<std::int64_t> to_integer(std::string_view text) {
  std::int64_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

std::string_view head(std::string_view text, std::size_t bytes) {
  if (bytes >= text.size()) return text;
  for (int step = 0; step < 3 && bytes > 0 && continues_character(text[bytes]); ++step) --bytes;
  return text.substr(0, bytes);
}

std::string_view tail(std::string_view text, std::size_t bytes) {
  if (bytes >= text.size()) return text;
  text.remove_prefix(text.size() - bytes);
  for (int step = 0; step < 3 && !text.empty() && continues_character(text.front()); ++step) text.remove_prefix(1);
  return text;
}

std::string excerpt(std::string_view text, std::size_t bytes) {
  text = trim(text);
  std::string result(head(text, bytes));
  std::ranges::replace_if(result, [](unsigned char c) { return c < ' ' || c == 0x7F; }, ' ');
  return result.size() < text.size() ? result + "…" : result;
}

std::string abridge(std::string_view text, std::size_t bytes) {
  if (text.size() <= bytes) return std::string(text);
  const std::string_view start = head(text, bytes - (bytes / 4));
  const std::string_view end = tail(text, bytes / 4);
  return fmt::format("{}\n[… {} bytes left out …]\n{}", start, text.size() - start.size() - end.size(), end);
}

std::size_t display_width(std::string_view text) {
  std::size_t width = 0;
  while (!text.empty()) {
    const auto character = take_character(text);
    width += character < 0 ? 1 : static_cast<std::size_t>(utf8proc_charwidth(character));
  }
  return width;
}

bool is_utf8(std::string_view text) {
  // With no early exit, this takes many bytes at a step.
  if ((std::accumulate(text.begin(), text.end(), char{}, std::bit_or<char>()) & 0x80) == 0) return true;
  while (!text.empty()) {
    if (static_cast<unsigned char>(text.front()) < 0x80) {
      text.remove_prefix(1);
    } else if (take_character(text) < 0) {
      return false;
    }
  }
  return true;
}

std::string to_utf8(char32_t character) {
  std::array<utf8proc_uint8_t, 4> bytes{};
  const auto length = utf8proc_encode_char(static_cast<utf8proc_int32_t>(character), bytes.data());
  return {bytes.begin(), bytes.begin() + length};
}

std::string did_you_mean(std::string_view word, std::span<const std::string> candidates) {
  constexpr std::size_t longest_word = 80;
  if (word.size() > longest_word) return {};
  const std::string* best = nullptr;
  std::size_t best_distance = word.size() < 5 ? 2 : 3;
  for (const std::string& candidate : candidates) {
    std::size_t distance = edit_distance(word, candidate);
    if (distance == 2 && std::ranges::is_permutation(word, candidate)) distance = 1;  // Two letters changed places.
    if (distance < best_distance) {
      best = &candidate;
      best_distance = distance;
    }
  }
  return best != nullptr ? fmt::format(R"( Did you mean "{}"?)", *best) : "";
}

std::string fingerprint(std::string_view text) {
  // FNV-1a, then one more round so that the last byte reaches the first digits.
  std::uint64_t hash = 0xCBF29CE484222325U;
  for (const char byte : text) hash = (hash ^ static_cast<unsigned char>(byte)) * 0x100000001B3U;
  return fmt::format("{:016x}", (hash ^ (hash >> 32U)) * 0x9E3779B97F4A7C15U);
}

std::string random_id(std::size_t digits) {
  std::string id(digits, '0');
  if (getentropy(id.data(), id.size()) != 0) throw std::system_error(errno, std::generic_category(), "getentropy");
  for (char& c : id) c = "0123456789abcdef"[static_cast<unsigned char>(c) % 16];
  return id;
}

}  // namespace crewd
