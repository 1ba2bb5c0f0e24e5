#include "crewd/model/tokens.hpp"

#include <bit>
#include <cstring>

namespace crewd::model {
namespace {

/// Those beyond ASCII, counted a word at a time.
std::int64_t wide_bytes_in(std::string_view text) {
  std::int64_t count = 0;
  for (std::uint64_t word = 0; text.size() >= sizeof word; text.remove_prefix(sizeof word)) {
    std::memcpy(&word, text.data(), sizeof word);
    word &= 0x8080'8080'8080'8080U;
    if (word != 0) count += std::popcount(word);
  }
  for (const char c : text) count += static_cast<unsigned char>(c) >> 7U;
  return count;
}

}  // namespace

std::int64_t estimate_tokens(std::string_view text) {
  const std::int64_t wide = wide_bytes_in(text);
  return ((std::ssize(text) - wide) * 2 / 7) + (wide / 3);
}

std::int64_t estimate_tokens(std::span<const Entry> entries) {
  constexpr std::int64_t per_entry = 4;
  constexpr std::int64_t per_image = 1600;
  std::int64_t tokens = 0;
  for (const Entry& entry : entries) {
    tokens += per_entry + estimate_tokens(entry.text) + (per_image * std::ssize(entry.media));
    for (const ToolCall& call : entry.calls) tokens += per_entry + estimate_tokens(call.arguments);
  }
  return tokens;
}

std::int64_t estimate_tokens(std::span<const ToolSpec> tools) {
  // Its name, and the JSON that a template puts around it.
  constexpr std::int64_t per_tool = 24;
  std::int64_t tokens = 0;
  for (const ToolSpec& tool : tools) {
    tokens += per_tool + estimate_tokens(tool.description) + estimate_tokens(tool.parameters);
  }
  return tokens;
}

}  // namespace crewd::model
