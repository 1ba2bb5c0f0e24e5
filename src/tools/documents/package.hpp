// An Office file is a zip of XML parts that name one another. Parts are read as streams, so their size costs no memory.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>

#include "crewd/base/result.hpp"

namespace crewd::tools {

/// Names come without their prefix, which each writer chooses for itself.
struct XmlElement {
  std::string_view name;
  const char** attributes = nullptr;

  /// Empty when it has no such attribute.
  [[nodiscard]] std::string_view operator[](std::string_view attribute) const;
  /// From 0 to `most`; 0 when it is no number.
  [[nodiscard]] std::size_t number(std::string_view attribute, std::int64_t most) const;
};

struct XmlHandlers {
  std::function<void(const XmlElement&)> open;
  /// `text` is what stood between the last tag and this one: all of the content of an element without children.
  std::function<void(std::string_view name, std::string_view text)> close;
  /// Elements that are passed over, with all that they hold.
  std::function<bool(std::string_view name)> skips;
};

struct Relationship {
  std::string type;    ///< The last word of its URI, such as "styles".
  std::string target;  ///< A part's full name, or a URL.
};

/// By id.
using Relationships = std::map<std::string, Relationship, std::less<>>;

[[nodiscard]] std::string target_of_type(const Relationships& relationships, std::string_view type);

class OfficePackage {
 public:
  /// The bytes must outlive it.
  static Result<OfficePackage> open(std::string_view bytes);

  [[nodiscard]] bool has(std::string_view part);
  Result<> read(const std::string& part, const XmlHandlers& handlers);
  /// Those of the package itself for an empty name.
  Result<Relationships> relationships(const std::string& part);

 private:
  using Archive = std::unique_ptr<void, int (*)(void*)>;
  explicit OfficePackage(Archive archive) : archive_(std::move(archive)) {}

  Archive archive_;
};

}  // namespace crewd::tools
