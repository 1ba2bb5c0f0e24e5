// The language of a piece of work, for the phrases in `crewd/phrases`.
#pragma once

#include "crewd/chat/language.hpp"
#include "crewd/work/work.hpp"

namespace crewd::work {

/// That of the thread in which a person asked for it, wherever the work is done. Without such a request: that of the
/// people where it is done, or else of its title.
[[nodiscard]] chat::Language language_of(store::Database& db, Id id);

}  // namespace crewd::work
