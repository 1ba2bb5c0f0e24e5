// One attempt at one model, with no retry. Use from the event loop only.
#pragma once

#include "dialect.hpp"
#include "error.hpp"

namespace crewd::model {

/// A turn that the model pauses is continued. Nothing of a failed attempt is kept.
Task<Result<Reply, ModelError>> attempt(net::Client& http, Clock& clock, Query query);

}  // namespace crewd::model
