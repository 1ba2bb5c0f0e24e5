// Taking a recorded change back. Use from the event loop only.
#pragma once

#include "crewd/config/paths.hpp"
#include "crewd/review/reviews.hpp"

namespace crewd::review {

/// Later edits stay. Where they overlap the change, it fails unless forced; the file then returns to how it was before
/// the change, and what it held is kept in a copy that the change's note names. The file is written before the
/// transaction commits, and doing so again does no harm.
Result<> undo_change(store::Transaction& tx, const config::Paths& paths, RoleChange& change, ChangeState state,
                     bool force);

}  // namespace crewd::review
