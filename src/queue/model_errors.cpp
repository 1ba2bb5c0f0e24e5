#include "crewd/queue/model_errors.hpp"

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

namespace crewd::queue {

void keep_model_error(store::Transaction& tx, std::span<const Item> wakes, std::string error) {
  constexpr std::size_t most_bytes_kept = 600;
  const std::string kept = excerpt(mask_secrets(std::move(error)), most_bytes_kept);
  for (const Item& wake : wakes)
    tx.run("UPDATE inbox SET details = json_set(details, '$.modelError', ?) WHERE id = ?", {kept, wake.id});
}

std::string model_error_of(store::Database& db, const Item& wake) {
  return db.text("SELECT coalesce(details ->> 'modelError', '') FROM inbox WHERE id = ?", {wake.id});
}

}  // namespace crewd::queue
