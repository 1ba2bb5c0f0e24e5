#include "arguments.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/platform.hpp"

namespace crewd::tools {

std::string first_text(const Json& arguments, ArgumentNames names) {
  for (const std::string_view name : names) {
    if (const std::string_view text = trim(text_at(arguments, name)); !text.empty()) return std::string(text);
  }
  return {};
}

Result<std::string> message_id_at(const Json& arguments, ArgumentNames names, const chat::Address& where) {
  const config::Platform& platform = config::platform_of(where.account);
  for (const std::string_view name : names) {
    if (std::string id = platform.message_id(member(arguments, name)); !id.empty()) return id;
    if (!first_text(arguments, {name}).empty())
      return fail(R"({} must be a message's {}, such as "{}".)", name, platform.message_label,
                  platform.example_message);
  }
  return "";
}

int count_at(const Json& arguments, std::string_view name, int otherwise, int most) {
  const std::int64_t given = integer_at(arguments, name);
  return given > 0 ? static_cast<int>(std::min<std::int64_t>(given, most)) : otherwise;
}

}  // namespace crewd::tools
