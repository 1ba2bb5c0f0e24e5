#include "task_folders.hpp"

#include <unistd.h>

#include "crewd/permissions/boundary.hpp"
#include "crewd/phrases/commands.hpp"
#include "crewd/work/work.hpp"

namespace crewd::permissions {

intake::Command folder_command(const config::Live& config) {
  const auto run = [&config](store::Transaction& tx, const intake::Invocation& asked) -> std::string {
    if (!asked.wake.from_owner) return phrases::only_owner_asks(asked.language);
    const queue::Wake& wake = asked.wake;
    const work::Id latest = work::latest_in(tx.db(), wake.session);
    const bool in_thread = latest != 0 && !wake.reply_to.thread.empty();
    const fs::path folder = agent::task_folder(
        config.get()->paths, in_thread ? work::task_of(tx.db(), latest) : work::task_at(wake.reply_to, wake.session));
    std::error_code missing;
    const bool is_empty = fs::is_empty(folder, missing) || missing;
    return phrases::folder_is(asked.language, folder.string(), is_empty ? phrases::folder_empty(asked.language) : "");
  };
  return {"folder", "", phrases::folder_does, run};
}

void prune_task_folders(const config::Paths& paths) {
  const auto before = fs::file_time_type::clock::now() - 24h;
  std::error_code error;
  for (fs::directory_iterator one(agent::task_folder(paths, "").parent_path(), error), end; one != end;
       one.increment(error)) {
    std::error_code in_use;
    if (one->is_directory(in_use) && one->last_write_time(in_use) < before) ::rmdir(one->path().c_str());
  }
}

}  // namespace crewd::permissions
