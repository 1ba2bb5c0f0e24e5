// Tool schemas as the vendors accept them.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "crewd/base/json.hpp"
#include "crewd/model/conversation.hpp"

namespace crewd::model {

/// An object schema with `properties` and no `anyOf`, `oneOf` or `allOf` at the top. It is looser than the
/// original, so the tool still has to check its arguments.
[[nodiscard]] Json object_schema(std::string_view schema_text);

/// Gemini knows a few of JSON Schema's keywords and refuses the whole request over any other.
/// It gets a looser schema: references written out, the first form of a union, and no constraints. An object that names
/// no properties, which Gemini refuses or leaves empty, is asked for as text. Null for a tool without arguments.
[[nodiscard]] Json gemini_schema(std::string_view schema_text);

/// Turns the arguments that gemini_schema() asked for as text into the objects that the tools expect.
void restore_objects(std::span<const ToolSpec> tools, std::span<ToolCall> calls);

/// How one API describes a tool. The result must depend on the tool alone.
using ToolForm = Json (*)(const ToolSpec&);

/// The tools of a request, as a JSON array. Every request repeats them, and fitting their schemas to a vendor would be
/// a third of a turn's work, so each thread remembers the last megabyte of them.
[[nodiscard]] std::string tool_list(std::span<const ToolSpec> tools, ToolForm form);

}  // namespace crewd::model
