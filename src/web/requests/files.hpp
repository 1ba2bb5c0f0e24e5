// A request's files: its folder, and what its turns changed.
#pragma once

#include "crewd/web/requests.hpp"

namespace crewd::web {

void add_request_file_routes(Routes& routes, const RequestSources& sources);

}  // namespace crewd::web
