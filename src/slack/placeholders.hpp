// Hides from the Markdown parser what it would misread: Slack's tokens, whose "|" would end a table's cell, and bare
// URLs, whose "_" and "*" would be emphasis. Each becomes a placeholder that is put back after rendering. What looks
// like HTML stays text, and a "|" in inline code stays in its cell.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::slack {

class Placeholders {
 public:
  enum class Form {
    source,  ///< As it was written, unescaped.
    mrkdwn,  ///< Tokens are live, and all other text is escaped.
    table,   ///< The same, but only mentions are live, so that columns keep their width.
  };

  /// A byte that hide() may add, and that stands for nothing.
  static constexpr char filler = '\x03';

  [[nodiscard]] std::string hide(std::string_view markdown);
  /// The placeholder for a link. One that is not to the web or an address stays text: `<!here|x>` is a link too.
  [[nodiscard]] std::string link(std::string_view url, std::string_view label);
  [[nodiscard]] std::string reveal(std::string_view text, Form form) const;

 private:
  struct Token {
    std::string source;
    std::string mrkdwn;
  };
  std::string add(Token token);

  std::vector<Token> tokens_;
};

}  // namespace crewd::slack
