#include "crewd/tools/seen_files.hpp"

#include <algorithm>

#include "crewd/agent/role_files.hpp"
#include "crewd/base/stamp.hpp"

namespace crewd::tools {
namespace {

constexpr std::size_t most_views = 500;
constexpr std::size_t most_files_in_view = 100;

}  // namespace

void SeenFiles::View::add(Seen file) {
  if (const auto known = std::ranges::find(files, file.path, &Seen::path); known != files.end()) {
    file.in_prompt |= known->in_prompt;
    files.erase(known);
  } else if (files.size() >= most_files_in_view) {
    files.erase(std::ranges::min_element(files, {}, &Seen::in_prompt));
  }
  files.push_back(std::move(file));
}

void SeenFiles::View::look_again() {
  for (Seen& file : files) {
    const std::string known = std::exchange(file.stamp, stamp_of(file.path));
    if (file.stamp != known && !last_writer && !lingers) file.outdated = true;
  }
}

SeenFiles::View& SeenFiles::view_of(const std::string& session) {
  if (const auto known = std::ranges::find(views_, session, &View::session); known != views_.end()) {
    views_.splice(views_.begin(), views_, known);
  } else {
    if (views_.size() == most_views) views_.pop_back();
    views_.push_front({.session = session});
  }
  return views_.front();
}

void SeenFiles::see(const std::string& session, const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  view_of(session).add({file, stamp_of(file)});
}

Result<> SeenFiles::check_current(const std::string& session, const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  const std::vector<Seen>& files = view_of(session).files;
  const auto seen = std::ranges::find(files, file.native(), &Seen::path);
  if (seen == files.end() || !seen->outdated || stamp_of(file).empty()) return {};
  return fail(
      "{} has been changed by another turn, or a person, since you saw it, and this would undo their change. `read` it "
      "again and keep what they wrote, or use `edit`.",
      file.string());
}

void SeenFiles::changed(const std::string& session, const fs::path& file) {
  const std::scoped_lock lock(mutex_);
  const std::string stamp = stamp_of(file);
  for (View& view : views_) {
    const auto seen = std::ranges::find(view.files, file.native(), &Seen::path);
    if (seen == view.files.end()) continue;
    if (std::exchange(seen->stamp, stamp) != stamp && view.session != session) seen->outdated = true;
  }
}

void SeenFiles::started(const agent::Turn& turn) {
  const std::scoped_lock lock(mutex_);
  View& view = view_of(turn.session.key);
  if (turn.first().fresh) view.files.clear();
  view.look_again();
  // An approved call runs at the start of a turn, outside its steps.
  view.lingers |= std::ranges::count(turn.wakes, queue::WakeKind::approval, &queue::Item::kind) > 0;
  std::error_code ignored;
  const fs::path workspace = fs::weakly_canonical(turn.agent()->workspace, ignored);
  const auto show = [&](const char* name) {
    fs::path file = workspace / name;
    if (fs::is_symlink(file, ignored)) file = fs::weakly_canonical(file, ignored);
    view.add({.path = file, .stamp = stamp_of(file), .in_prompt = true});
  };
  std::ranges::for_each(agent::rule_files, show);
  show(agent::memory_file);
}

void SeenFiles::after_model(store::Transaction& /*tx*/, const agent::Turn& turn, const agent::ModelStep& step) {
  std::optional<std::string> last_writer;
  for (const model::ToolCall& call : step.calls) {
    if (tools_.changes_files(call.name)) last_writer = call.id;
  }
  const std::scoped_lock lock(mutex_);
  View& view = view_of(turn.session.key);
  if (last_writer || view.lingers) view.look_again();
  view.last_writer = std::move(last_writer);
  view.lingers = view.lingers && runs_commands(turn.session.agent);
}

void SeenFiles::after_tool(store::Transaction& /*tx*/, const agent::Turn& turn, const model::ToolCall& call,
                           const model::Entry& /*result*/) {
  const std::scoped_lock lock(mutex_);
  View& view = view_of(turn.session.key);
  if (view.last_writer != call.id) return;
  // Asked first: a command that ends between the two steps must not pass for somebody else.
  view.lingers = runs_commands(turn.session.agent);
  view.look_again();
  view.last_writer.reset();
}

void SeenFiles::finished(store::Transaction& /*tx*/, const agent::Turn& turn, const agent::Outcome& /*outcome*/) {
  const std::scoped_lock lock(mutex_);
  View& view = view_of(turn.session.key);
  std::erase_if(view.files, [](const Seen& file) { return file.in_prompt; });
  if (view.last_writer) {
    view.look_again();
    view.last_writer.reset();
  }
  if (turn.first().kind == queue::WakeKind::reset) view.files.clear();
  if (view.files.empty() && !view.lingers) views_.pop_front();
}

}  // namespace crewd::tools
