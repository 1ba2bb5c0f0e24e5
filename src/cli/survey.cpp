#include "survey.hpp"

#include "crewd/app/schemas.hpp"
#include "crewd/importer/import.hpp"

namespace crewd::cli {

Task<setup::Survey> take_survey(const config::Loaded& loaded) {
  try {
    if (const auto db = store::Database::open_to_read(loaded.snapshot->paths.database(), app::all_schemas())) {
      const auto coming = co_await importer::jobs_to_come(loaded.snapshot, **db, app::all_schemas());
      co_return co_await setup::survey(loaded, db->get(), coming);
    }
  } catch (const store::Failure&) {  // NOLINT(*-empty-catch): the check of the database reports it, or the import.
  }
  co_return co_await setup::survey(loaded, nullptr, {});
}

}  // namespace crewd::cli
