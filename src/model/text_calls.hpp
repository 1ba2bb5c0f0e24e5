// Tool calls that a model wrote as text, and that its server passed on unparsed. All pure.
#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "crewd/model/conversation.hpp"

#include "tag.hpp"

namespace crewd::model {

/// Whether some model begins a call, or a list of calls, with this tag.
[[nodiscard]] bool opens_call(const Tag& tag);

/// The calls that `text` starts with, without ids. None when any of them is unreadable or unfinished. `tools` give
/// the types of the arguments, which XML does not show.
[[nodiscard]] std::vector<ToolCall> read_marked_up_calls(std::string_view text, std::span<const ToolSpec> tools);

/// The calls, when the whole of `text` is the JSON of calls to these tools.
[[nodiscard]] std::vector<ToolCall> read_json_calls(std::string_view text, std::span<const ToolSpec> tools);

/// Whether `text` looks like a call to one of these tools in a form that is too common in honest answers to be run.
[[nodiscard]] bool resembles_call(std::string_view text, std::span<const ToolSpec> tools);

/// A call, from the name as a model wrote it ("functions.read:0") and its arguments.
[[nodiscard]] ToolCall call_named(std::string_view name, std::string arguments);

}  // namespace crewd::model
