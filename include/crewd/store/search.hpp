// Text for FTS5 tables, which cannot find the words of a script that is written without spaces. Declare a table with
// `tokenize = 'porter unicode61'`, store search_text() in it, and MATCH it against search_terms(). Safe on any thread.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace crewd::store {

/// The words of `text`, folded to one case and width, with each Chinese, Japanese, Korean or Thai character standing
/// alone. It is for the index only: keep the original to show.
[[nodiscard]] std::string search_text(std::string_view text);

/// An FTS5 phrase for each word of `text`, and for each two neighbouring characters of those scripts. Nothing in `text`
/// acts as an operator.
[[nodiscard]] std::vector<std::string> search_terms(std::string_view text);

/// The same terms as they stand in lower-case text, for a search with no index. English endings are cut, so that
/// "migrations" finds "migration".
[[nodiscard]] std::vector<std::string> search_words(std::string_view text);

/// Each word of `text` once, sorted, with spaces between. Every one of search_words(text) begins one of them.
[[nodiscard]] std::string indexed_words(std::string_view text);

}  // namespace crewd::store
