#include "crewd/crew/arguments.hpp"

#include <nlohmann/json.hpp>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::crew {

std::string prose_at(const Json& arguments, std::string_view key) {
  std::string text = text_at(arguments, key);
  for (const std::string& item : texts_at(arguments, key)) text += fmt::format("- {}\n", item);
  return mask_secrets(std::string(trim(text)));
}

Result<std::optional<int>> figure_at(const Json& arguments, std::string_view key, int least, int most) {
  const Json& given = member(arguments, key);
  if (given.is_null()) return std::nullopt;
  const auto number = to_integer(replace_all(given.is_string() ? text_at(arguments, key) : to_text(given), "%", ""));
  if (!number || *number < least || *number > most)
    return fail("{} must be a whole number from {} to {}.", key, least, most);
  return static_cast<int>(*number);
}

Result<forms::Card> card_at(const Json& arguments) {
  const std::string& type = text_at(arguments, "type");
  if (!type.empty() && !forms::read_type(type)) return fail(R"(type must be Q, A, P or S, not "{}".)", type);
  return forms::Card{{.objective = prose_at(arguments, "objective"),
                      .done_when = prose_at(arguments, "doneWhen"),
                      .risks = prose_at(arguments, "risks"),
                      .next_action = prose_at(arguments, "next"),
                      .rollback = prose_at(arguments, "rollback")},
                     forms::read_type(type),
                     replace_all(excerpt(prose_at(arguments, "title"), 160), "|", "/")};
}

}  // namespace crewd::crew
