// A conversation with a model, free of any vendor.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "crewd/base/describe.hpp"

namespace crewd::model {

struct ToolSpec {
  std::string name;
  std::string description;
  std::string parameters;  ///< A JSON Schema, as text.
};

struct ToolCall {
  std::string id;
  std::string name;
  /// As the model wrote them, so not always JSON. What is not an object is replayed as {}.
  std::string arguments;
};

/// An image or a PDF.
struct Media {
  std::string media_type;
  std::string name;
  std::string base64;
};

/// Stored as numbers.
enum class Role { user = 0, assistant = 1, tool = 2 };

struct Entry {
  Role role = Role::user;
  std::string text;
  std::vector<Media> media;

  // Of the assistant.
  std::vector<ToolCall> calls;
  /// Thinking blocks, signatures and the like, as JSON. They go back only to the vendor that made them.
  /// Clearing this always leaves a valid conversation.
  std::string replay;

  // Of a tool.
  std::string call_id;
  bool is_error = false;
};

/// `input` leaves out the tokens that were read from or written to the cache.
struct Usage {
  std::int64_t input = 0;
  std::int64_t output = 0;
  std::int64_t cache_read = 0;
  std::int64_t cache_write = 0;
  [[nodiscard]] std::int64_t prompt() const { return input + cache_read + cache_write; }
};
BOOST_DESCRIBE_STRUCT(Usage, (), (input, output, cache_read, cache_write))

}  // namespace crewd::model
