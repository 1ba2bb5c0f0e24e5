// Hides from the Markdown parser what it would misread: mentions and links in angle brackets, whose "|" would end a
// table's cell, and bare URLs, whose "_" and "*" would be emphasis. Each becomes a placeholder that is put back after
// rendering. What looks like HTML stays text, and a "|" in inline code stays in its cell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "crewd/platform/markdown.hpp"

namespace crewd::platform {

class Placeholders {
 public:
  enum class Form {
    source,  ///< As it was written, unescaped.
    live,    ///< Tokens are live, and all other text is escaped.
    table,   ///< The same, but only mentions are live, so that columns keep their width.
  };

  /// A byte that hide() may add, and that stands for nothing.
  static constexpr char filler = '\x03';

  explicit Placeholders(const Dialect& dialect) : dialect_(dialect) {}

  [[nodiscard]] std::string hide(std::string_view markdown);
  /// The placeholder for a link. One that is not to the web or an address stays text: `<!here|x>` is a link too.
  [[nodiscard]] std::string link(std::string_view url, std::string_view label);
  /// The placeholder for one of the dialect's marks.
  [[nodiscard]] std::string mark(std::string_view markup) { return add({.live = std::string(markup)}); }
  [[nodiscard]] std::string reveal(std::string_view text, Form form) const;

 private:
  struct Token {
    std::string source;
    std::string live;
  };
  std::string add(Token token);
  [[nodiscard]] bool is_linkable(std::string_view url) const;
  /// What the platform should get for a `<...>`; empty when it is neither a mention nor a link.
  [[nodiscard]] std::string live_form(std::string_view token) const;

  const Dialect& dialect_;
  std::vector<Token> tokens_;
};

}  // namespace crewd::platform
