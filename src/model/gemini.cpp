
#include <algorithm>
#include <vector>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"

#include "schema.hpp"

namespace crewd::model {
namespace {

constexpr std::string_view as_text = "(A JSON object, written as text.)";

Json object_as_text() { return {{"type", "string"}, {"description", as_text}}; }

bool stands_for_object(const Json& schema) { return text_at(schema, "description").ends_with(as_text); }

class GeminiSchema {
 public:
  explicit GeminiSchema(const Json& root) : root_(root) {}

  Json of(const Json& schema, int depth = 0) {
    const Json* inner = stand_in(schema);
    if (inner != nullptr && (depth >= max_depth || --allowance_ < 0)) return object_as_text();
    Json plain = inner != nullptr ? of(*inner, depth + 1) : spelled_out(schema, depth);
    if (const std::string& description = text_at(schema, "description"); !description.empty()) {
      plain["description"] = stands_for_object(plain) ? fmt::format("{} {}", description, as_text) : description;
    }
    return plain;
  }

 private:
  static constexpr int max_depth = 6;

  /// The schema that this one refers to, or the first of its forms that is not null.
  [[nodiscard]] const Json* stand_in(const Json& schema) const {
    if (const std::string_view reference = text_at(schema, "$ref"); reference.starts_with('#')) {
      const Json* target = &root_;
      for (const std::string_view step : split(reference.substr(1), '/')) {
        if (!step.empty()) target = &member(*target, step);
      }
      return target;
    }
    if (schema.contains("properties")) return nullptr;
    for (const char* keyword : {"anyOf", "oneOf", "allOf"}) {
      for (const Json& form : array_at(schema, keyword)) {
        if (text_at(form, "type") != "null") return &form;
      }
    }
    return nullptr;
  }

  static std::string type_of(const Json& schema) {
    if (const std::string& type = text_at(schema, "type"); !type.empty()) return type;
    for (const std::string& type : texts_at(schema, "type")) {
      if (type != "null") return type;
    }
    return schema.contains("properties") ? "object" : schema.contains("items") ? "array" : "string";
  }

  Json spelled_out(const Json& schema, int depth) {
    const std::string type = type_of(schema);
    const Json& properties = member(schema, "properties");
    if (type == "object" && (!properties.is_object() || properties.empty())) return object_as_text();
    Json plain{{"type", type}};
    if (type == "array") plain["items"] = of(member(schema, "items"), depth);
    if (type == "object") {
      for (const auto& property : properties.items()) plain["properties"][property.key()] = of(property.value(), depth);
      for (const std::string& name : texts_at(schema, "required")) {
        if (properties.contains(name)) plain["required"].push_back(name);
      }
    }
    std::vector<std::string> choices = texts_at(schema, "enum");
    std::erase(choices, "");
    if (type == "string" && !choices.empty()) plain["enum"] = choices;
    return plain;
  }

  const Json& root_;
  /// References can form cycles and fan out, so only so many are followed.
  int allowance_ = 256;
};

/// True when it changed anything.
bool restore_in(Json& value, const Json& schema) {
  if (value.is_string() && stands_for_object(schema)) {
    Json object = parse_json_or_null(value.get_ref<const std::string&>());
    if (!object.is_object()) return false;
    value = std::move(object);
    return true;
  }
  if (!value.is_structured()) return false;
  bool changed = false;
  for (const auto& item : value.items()) {
    const Json& form = value.is_array() ? member(schema, "items") : member(member(schema, "properties"), item.key());
    changed = restore_in(item.value(), form) || changed;
  }
  return changed;
}

}  // namespace

Json gemini_schema(std::string_view schema_text) {
  const Json schema = object_schema(schema_text);
  return member(schema, "properties").empty() ? Json() : GeminiSchema(schema).of(schema);
}

void restore_objects(std::span<const ToolSpec> tools, std::span<ToolCall> calls) {
  for (ToolCall& call : calls) {
    const auto tool = std::ranges::find(tools, call.name, &ToolSpec::name);
    if (tool == tools.end()) continue;
    Json arguments = parse_json_or_null(call.arguments);
    if (restore_in(arguments, gemini_schema(tool->parameters))) call.arguments = to_text(arguments);
  }
}

}  // namespace crewd::model
