// crewd undo
#include "crewd/base/text.hpp"

#include "../daemon.hpp"
#include "../listing.hpp"

namespace crewd::cli {
namespace {

Task<Outcome> undo_turn(const Call& call) {
  const std::string words = join(call.words("what"), " ") + (call.has("--force") ? " force" : "");
  CREWD_CO_TRY(const auto& answer, co_await change_state(call, "undo", {{"words", words}}));
  print(replace_all(text_at(answer, "text"), "**", "") + "\n");
  co_return Outcome();
}

}  // namespace

void add_undo_verb(Verbs& verbs) {
  verbs.push_back({"undo",
                   "Put back the files that a turn changed",
                   {{"what", "An id, by default the latest turn's. `list` and `show` change nothing", Takes::words},
                    {"--force", "Overwrite later edits too"}},
                   undo_turn});
}

}  // namespace crewd::cli
