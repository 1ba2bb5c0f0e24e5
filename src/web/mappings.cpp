#include "mappings.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/web/routes.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t most_hook_items = 200;

struct HookFacts {
  const net::ServerRequest& request;
  std::string_view path;
  const Json& payload;
  Time now;
};

/// "commits[0].id", with or without "payload." before it. What is missing is empty.
std::string payload_value(const Json& payload, std::string_view expression) {
  const std::string dotted = replace_all(replace_all(expression, "]", ""), "[", ".");
  std::vector<std::string_view> steps = split(dotted, '.');
  if (!steps.empty() && steps.front() == "payload") steps.erase(steps.begin());
  const Json* value = &payload;
  for (const std::string_view step : steps) {
    const auto index = static_cast<std::size_t>(to_integer(step).value_or(-1));
    value = value->is_array() && index < value->size() ? &(*value)[index] : &member(*value, step);
  }
  if (value->is_null()) return "";
  return value->is_string() ? value->get<std::string>() : to_text(*value);
}

std::string template_value(const HookFacts& facts, std::string_view expression) {
  const std::string_view name = expression.substr(expression.find('.') + 1);
  if (expression == "path") return std::string(facts.path);
  if (expression == "now") return iso_time(facts.now);
  if (expression.starts_with("headers.")) return std::string(net::header(facts.request.headers, name));
  if (expression.starts_with("query.")) return parameter(facts.request, name);
  return payload_value(facts.payload, expression);
}

/// In one pass, so that braces in a value stay as they are.
std::string render_template(std::string_view text, const HookFacts& facts) {
  std::string rendered;
  while (true) {
    const std::size_t open = text.find("{{");
    const std::size_t close = text.find("}}", open);
    if (close == std::string_view::npos) return rendered.append(text);
    rendered.append(text.substr(0, open)).append(template_value(facts, trim(text.substr(open + 2, close - open - 2))));
    text.remove_prefix(close + 2);
  }
}

HookCall mapped_call(const config::HookMapping& mapping, const HookFacts& facts) {
  HookCall call{.only_wakes = mapping.only_wakes};
  call.body = {{"deliver", mapping.deliver}, {"timeoutSeconds", mapping.timeout_seconds}};
  for (const auto& [key, text] : mapping.fields) {
    call.body[key] = render_template(text, facts);
    if (key == "sessionKey") call.session_is_fixed = !text.contains("{{");
  }
  return call;
}

}  // namespace

Result<HookCalls, Refusal> map_hook(const config::Hooks& hooks, const net::ServerRequest& request, Time now,
                                    Json payload) {
  const std::string_view path =
      std::string_view(request.path).substr(std::min(hooks.path.size() + 1, request.path.size()));
  const auto mapping = std::ranges::find_if(hooks.mappings, [&](const config::HookMapping& each) {
    return (each.path.empty() || each.path == path) &&
           (each.source.empty() || each.source == text_at(payload, "source"));
  });
  if (mapping == hooks.mappings.end())
    return std::unexpected(Refusal{404, "No entry of hooks.mappings matches this path and payload."});
  const HookFacts facts{request, path, payload, now};
  if (mapping->for_each.empty()) return HookCalls{{mapped_call(*mapping, facts)}};
  const Json items = array_at(payload, mapping->for_each);
  if (items.size() > most_hook_items)
    return std::unexpected(Refusal{413, fmt::format("`{}` may have {} items.", mapping->for_each, most_hook_items)});
  HookCalls batch{.is_batch = true};
  for (const Json& item : items) {
    payload[mapping->for_each] = Json::array({item});
    batch.calls.push_back(mapped_call(*mapping, facts));
  }
  return batch;
}

}  // namespace crewd::web
