#include "schema.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

namespace crewd::model {
namespace {

/// References can form cycles, so a schema may have only so many of its branches folded.
constexpr int max_branches = 256;

const Json& resolve_reference(const Json& schema, const Json& root) {
  const std::string_view reference = text_at(schema, "$ref");
  for (const std::string_view section : {"$defs", "definitions"}) {
    const std::string prefix = fmt::format("#/{}/", section);
    if (reference.starts_with(prefix)) return member(member(root, section), reference.substr(prefix.size()));
  }
  return schema;
}

/// A property that the branches describe differently may take any of their forms.
void add_property(Json& known, const Json& form) {
  if (known.is_null() || known == form) {
    known = form;
    return;
  }
  if (known.size() != 1 || array_at(known, "anyOf").empty()) known = {{"anyOf", Json::array({known})}};
  known["anyOf"].push_back(form);
}

/// Gathers the properties of `schema` and its branches, and returns the names that it always requires.
std::vector<std::string> fold_branches(const Json& schema, const Json& root, Json& properties, int& allowance) {
  if (const Json& own = member(schema, "properties"); own.is_object()) {
    for (const auto& [name, form] : own.items()) add_property(properties[name], form);
  }
  std::vector<std::string> required = texts_at(schema, "required");
  for (const std::string_view keyword : {"allOf", "anyOf", "oneOf"}) {
    std::vector<std::string> named;
    const auto& branches = array_at(schema, keyword);
    for (const Json& branch : branches) {
      if (--allowance < 0) return required;
      const auto names = fold_branches(resolve_reference(branch, root), root, properties, allowance);
      named.insert(named.end(), names.begin(), names.end());
    }
    for (const std::string& name : named) {
      const bool always = keyword == "allOf" || std::ranges::count(named, name) == std::ssize(branches);
      if (always && std::ranges::count(required, name) == 0) required.push_back(name);
    }
  }
  return required;
}

/// Draft 7 lists a tuple under `items`, where Anthropic and OpenAI refuse a list. Several servers read only `items`,
/// and OpenAI refuses an array without it, so it is made to allow each of the tuple's members.
void normalise_array(Json& schema) {
  if (member(schema, "items").is_array()) {
    schema["prefixItems"] = std::exchange(schema["items"], member(schema, "additionalItems"));
  }
  schema.erase("additionalItems");
  if (member(schema, "items").is_object()) return;
  const std::vector<Json> members = array_at(schema, "prefixItems");
  if (members.empty()) schema.erase("prefixItems");
  if (member(schema, "items") == false) schema["maxItems"] = members.size();
  // Repeating a member that has parts would double the schema at each level of nesting.
  if (!members.empty()) {
    Json forms = Json::array();
    for (const Json& form : members) {
      const bool is_simple = std::ranges::none_of(form, &Json::is_structured);
      const Json loose = is_simple ? form : Json::object();
      if (std::ranges::count(forms, loose) == 0 && forms.size() < max_branches) forms.push_back(loose);
    }
    schema["items"] = forms.size() == 1 ? forms.front() : Json{{"anyOf", forms}};
  } else if (schema.contains("items") || text_at(schema, "type") == "array" ||
             std::ranges::count(texts_at(schema, "type"), "array") > 0) {
    schema["items"] = Json::object();
  }
}

/// Generators write the names of their own language's types.
void normalise_type(Json& schema) {
  static constexpr std::pair<std::string_view, std::string_view> names[] = {
      {"str", "string"},    {"int", "integer"},  {"num", "number"}, {"float", "number"},
      {"double", "number"}, {"bool", "boolean"}, {"obj", "object"}, {"dict", "object"},
      {"array", "array"},   {"list", "array"},   {"null", "null"}};
  if (!member(schema, "type").is_string()) return;
  const std::string type = lower(text_at(schema, "type"));
  const auto* known = std::ranges::find_if(names, [&](const auto& name) { return type.starts_with(name.first); });
  if (known == std::end(names)) {
    schema.erase("type");
  } else {
    schema["type"] = known->second;
  }
}

/// Drafts 3 and 4 have flags where 2020-12 has a number or a list.
void normalise_flags(Json& schema) {
  for (const auto& [flag, bound] : {std::pair{"exclusiveMinimum", "minimum"}, {"exclusiveMaximum", "maximum"}}) {
    if (!member(schema, flag).is_boolean()) continue;
    const bool exclusive = flag_at(schema, flag) && schema.contains(bound);
    if (exclusive) schema[flag] = member(schema, bound);
    schema.erase(exclusive ? bound : flag);
  }
  if (!member(schema, "required").is_array()) schema.erase("required");
  if (!member(schema, "properties").is_object()) return;
  for (const auto& [name, form] : schema["properties"].items()) {
    if (flag_at(form, "required") && std::ranges::count(texts_at(schema, "required"), name) == 0) {
      schema["required"].push_back(name);
    }
  }
}

/// Rewrites a schema in the part of JSON Schema 2020-12 that every vendor takes. Each refuses the whole request over
/// one tool that it cannot read.
void normalise(Json& schema) {
  // Ollama cannot read `true` as a schema.
  if (!schema.is_object()) schema = Json::object();
  schema.erase("$schema");
  std::erase_if(schema.get_ref<Json::object_t&>(), [](const auto& keyword) {
    return keyword.second.is_null() && keyword.first != "default" && keyword.first != "const";
  });
  normalise_type(schema);
  normalise_flags(schema);
  for (const char* keyword :
       {"items", "additionalItems", "additionalProperties", "not", "contains", "if", "then", "else"}) {
    if (member(schema, keyword).is_object()) normalise(schema[keyword]);
  }
  for (const char* list : {"items", "prefixItems", "anyOf", "oneOf", "allOf"}) {
    if (member(schema, list).is_array()) std::ranges::for_each(schema[list], normalise);
  }
  for (const char* section : {"properties", "patternProperties", "$defs", "definitions"}) {
    if (member(schema, section).is_object()) std::ranges::for_each(schema[section], normalise);
  }
  normalise_array(schema);
}

}  // namespace

Json object_schema(std::string_view schema_text) {
  Json schema = parse_json_or_null(schema_text);
  if (!schema.is_object()) schema = Json::object();
  if (schema.contains("anyOf") || schema.contains("oneOf") || schema.contains("allOf") || schema.contains("$ref")) {
    Json properties = Json::object();
    int allowance = max_branches;
    schema["required"] = fold_branches(resolve_reference(schema, schema), schema, properties, allowance);
    schema["properties"] = std::move(properties);
  }
  for (const char* keyword : {"anyOf", "oneOf", "allOf", "not", "enum", "$ref", "$schema"}) schema.erase(keyword);
  schema["type"] = "object";
  if (!schema["properties"].is_object()) schema["properties"] = Json::object();
  normalise(schema);
  return schema;
}

}  // namespace crewd::model
