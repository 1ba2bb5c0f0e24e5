// crewd import openmoss
#include "crewd/importer/openmoss.hpp"

#include "../state.hpp"

namespace crewd::cli {

void add_openmoss_verb(Verbs& verbs) {
  verbs.push_back({.name = "import openmoss",
                   .summary = "Bring in OpenMOSS's agents and keys, tasks, reviews, scores, logs, rules and prompts",
                   .options = {{"folder", "OpenMOSS's folder, or its database; by default, this folder", Takes::text},
                               {"--dry-run", "Say what would be done, and change nothing"}},
                   .run = [](const Call& call) { return importer::import_openmoss(call, app::all_schemas()); }});
}

}  // namespace crewd::cli
