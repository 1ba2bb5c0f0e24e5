#include "fuzz.hpp"

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <map>
#include <span>

#include <fmt/format.h>

#include "crewd/app/platforms.hpp"

namespace crewd::fuzz {
namespace {

std::map<std::string, Target::Run>& targets_by_flag() {
  static std::map<std::string, Target::Run> targets;
  return targets;
}

Target::Run chosen_target = nullptr;

}  // namespace

Target::Target(std::string_view name, Run run) { targets_by_flag().emplace(fmt::format("--target={}", name), run); }

void expect(bool kept, std::string_view promise) {
  if (kept) return;
  fmt::print(stderr, "Broken promise: {}\n", promise);
  std::abort();
}

std::pair<std::string_view, std::string_view> halves(std::string_view input) {
  constexpr std::string_view divider = "\n====\n";
  const std::size_t at = input.find(divider);
  if (at == std::string_view::npos) return {input, {}};
  return {input.substr(0, at), input.substr(at + divider.size())};
}

std::string without(std::string_view text, std::string_view bytes) {
  std::string left(text);
  std::erase_if(left, [&](char c) { return bytes.contains(c); });
  return left;
}

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

/// libFuzzer leaves flags with two dashes to us.
extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  crewd::app::register_platforms();
  for (const char* argument : std::span(*arguments, static_cast<std::size_t>(*count))) {
    if (targets_by_flag().contains(argument)) chosen_target = targets_by_flag().at(argument);
  }
  if (chosen_target != nullptr) return 0;
  fmt::print(stderr, "Choose one of:\n");
  for (const auto& [flag, run] : targets_by_flag()) fmt::print(stderr, "  {}\n", flag);
  std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* bytes, std::size_t size) {
  chosen_target({reinterpret_cast<const char*>(bytes), size});
  return 0;
}

// NOLINTEND(readability-identifier-naming)

}  // namespace crewd::fuzz
