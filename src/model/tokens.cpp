#include "crewd/model/tokens.hpp"

namespace crewd::model {

std::int64_t estimate_tokens(std::string_view text) {
  // Counted in a byte, so that the compiler can take a whole vector of them at a step.
  constexpr std::size_t block = 224;
  std::int64_t wide = 0;
  for (std::size_t at = 0; at < text.size(); at += block) {
    std::uint8_t in_block = 0;
    for (const char c : text.substr(at, block)) in_block += static_cast<unsigned char>(c) >> 7U;
    wide += in_block;
  }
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
