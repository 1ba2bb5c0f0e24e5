// Changed bytes mostly make JSON that does not parse. So where a line of the input is JSON, half of the mutations
// change one of its values instead.
#include <algorithm>
#include <cstdint>
#include <random>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"

namespace crewd::fuzz {
namespace {

void collect_values(Json& value, std::vector<Json*>& all) {  // NOLINT(misc-no-recursion): parse_json() bounds it.
  all.push_back(&value);
  if (!value.is_structured()) return;
  for (Json& inner : value) collect_values(inner, all);
}

/// One of its values becomes a copy of another, or something at the edge of its type.
void change_a_value(Json& document, std::minstd_rand& random) {
  static const Json edges = parse_json_or_null(
      R"([null, true, 0, -1, 1, 9223372036854775807, -9223372036854775808, 1e300, "", "0", "-1", "9223372036854775807",
          "😀<@&\u0000", [], {}])");
  std::vector<Json*> values;
  collect_values(document, values);
  Json next = random() % 3 == 0 ? *values[random() % values.size()] : edges[random() % edges.size()];
  *values[random() % values.size()] = std::move(next);
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming): libFuzzer's names.

extern "C" std::size_t LLVMFuzzerMutate(std::uint8_t* bytes, std::size_t size, std::size_t most);

extern "C" std::size_t LLVMFuzzerCustomMutator(std::uint8_t* bytes, std::size_t size, std::size_t most, unsigned seed) {
  std::minstd_rand random(seed);
  std::string input(reinterpret_cast<const char*>(bytes), size);
  const auto all = split(input, '\n');
  const std::string_view line = all.empty() ? "" : all[random() % all.size()];
  Json document = parse_json_or_null(line);
  if (!document.is_object() || random() % 2 == 0) return LLVMFuzzerMutate(bytes, size, most);
  change_a_value(document, random);
  input.replace(static_cast<std::size_t>(line.data() - input.data()), line.size(), to_text(document));
  std::copy_n(input.begin(), std::min(input.size(), most), bytes);
  return std::min(input.size(), most);
}

// NOLINTEND(readability-identifier-naming)

}  // namespace crewd::fuzz
