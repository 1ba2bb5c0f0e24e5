#include "links.hpp"

#include <nlohmann/json.hpp>

namespace crewd::crew {

std::optional<Link> find_link(store::Database& db, std::int64_t task) {
  const auto delegation =
      work::find(db, db.integer("SELECT work FROM crew_tasks WHERE id = ? AND parent != 0", {task}));
  if (!delegation) return std::nullopt;
  const work::Work delegator = work::find(db, delegation->parent).value();
  const Json data = parse_json_or_null(delegation->data);
  return Link{.task = task,
              .work = delegation->id,
              .agent = delegator.agent,
              .session = delegator.session,
              .thread = delegator.quiet ? chat::Address{} : delegator.thread,
              .reported = integer_at(data, "reported"),
              .unreported = text_at(data, "unreported"),
              .told = integer_at(data, "told") != 0};
}

std::optional<TaskRecord> last_delegated(store::Database& db, std::string_view session) {
  return find_task(
      db, db.integer("SELECT id FROM crew_tasks WHERE session = ? AND +parent != 0 ORDER BY id DESC", {session}));
}

void save_link(store::Transaction& tx, const Link& link) {
  work::Work delegation = work::find(tx.db(), link.work).value();
  delegation.data =
      to_text({{"reported", link.reported}, {"unreported", link.unreported}, {"told", link.told ? 1 : 0}});
  work::save(tx, std::move(delegation));
}

}  // namespace crewd::crew
