// Word stores neither "this is a heading" nor "this is clause 7.2" with a paragraph. Both follow from its style, its
// list, and the paragraphs before it.
#pragma once

#include <array>
#include <optional>

#include "package.hpp"

namespace crewd::tools {

/// What a paragraph or a style says of its place. What it leaves unsaid comes from `style`.
struct OutlinePlace {
  std::string style;
  std::optional<std::size_t> heading_level;
  std::optional<std::string> list;
  std::optional<std::size_t> list_level;

  void read(const XmlElement& property);
};

class WordOutline {
 public:
  static Result<WordOutline> read(OfficePackage& package, const Relationships& links);

  /// Such as "## 7.2 " or "  - ". It counts the paragraph, so call it once for each, in order.
  std::string next_mark(OutlinePlace place);

 private:
  static constexpr std::size_t depth = 9;

  struct Level {
    std::string format = "bullet";
    std::string pattern;  ///< Such as "%1.%2".
    std::int64_t start = 0;
    std::size_t restarted_above = depth;  ///< An item of any level before this one restarts the count.
    bool all_decimal = false;
    bool starts_anew = false;
  };

  struct List {
    std::string definition;  ///< Lists with the same one share a count.
    std::array<Level, depth> levels;
  };

  Result<> read_styles(OfficePackage& package, const std::string& part);
  Result<> read_lists(OfficePackage& package, const std::string& part);
  std::string next_number(List& list, std::size_t at);

  std::map<std::string, OutlinePlace> styles_;
  std::map<std::string, List> lists_;
  std::map<std::string, std::array<std::optional<std::int64_t>, depth>> counts_;
};

}  // namespace crewd::tools
