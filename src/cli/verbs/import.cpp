// crewd import openclaw
#include "crewd/importer/import.hpp"

#include "../state.hpp"

namespace crewd::cli {

void add_import_verbs(Verbs& verbs) {
  verbs.push_back({.name = "import", .summary = "Bring in another gateway's state"});
  verbs.push_back({.name = "import openclaw",
                   .summary = "Bring in OpenClaw's transcripts, cron jobs, pairings and API keys",
                   .options = importer::import_options(),
                   .run = [](const Call& call) { return importer::import_openclaw(call, app::all_schemas()); }});
}

}  // namespace crewd::cli
