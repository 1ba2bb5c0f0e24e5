// Entry::replay: what a vendor needs back with its own replies, and where it stood among the text and the calls.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/config/model.hpp"
#include "crewd/model/conversation.hpp"
#include "crewd/model/limits.hpp"

namespace crewd::model {

/// Collects a reply in the order in which it was said. `fields` are the vendor's own, or null.
class ReplyBuilder {
 public:
  /// `separator` goes between this and any earlier text.
  void add_text(std::string_view text, Json fields = {}, std::string_view separator = {});
  /// Invents an id where there is none, or where this reply has used it already.
  void add_call(ToolCall call, Json fields = {});
  /// Something that only the vendor can read.
  void add_opaque(Json fields);

  /// Puts this in the place of all the text so far.
  void replace_text(std::string text);

  [[nodiscard]] bool has_calls() const { return !entry_.calls.empty(); }
  [[nodiscard]] const std::string& text() const { return entry_.text; }
  [[nodiscard]] Entry entry(const config::Model& maker) const;

 private:
  void add_part(Json part, Json fields);

  Entry entry_{.role = Role::assistant};
  std::vector<Json> parts_;
  bool has_fields_ = false;
};

/// A piece of an assistant entry, which must outlive it.
struct Part {
  enum class Kind { text, call, opaque };
  Kind kind = Kind::text;
  std::string_view text;
  const ToolCall* call = nullptr;
  Json fields;
};

/// The pieces as they were said, when `model`'s provider and API made the entry. Otherwise its text and then its
/// calls, with no vendor fields. Blank text is left out.
[[nodiscard]] std::vector<Part> parts_of(const Entry& entry, const config::Model& model);

}  // namespace crewd::model
