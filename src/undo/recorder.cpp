#include "recorder.hpp"

#include <algorithm>
#include <fstream>

#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"

namespace crewd::undo {
namespace {

constexpr std::uint64_t most_bytes_in_all = std::uint64_t{5} << 30;
constexpr std::uint64_t bytes_between_sweeps = std::uint64_t{256} << 20;
/// A file's time lags the clock by a tick.
constexpr Duration clock_tick = 20ms;

Task<> stop_when_cancelled(std::atomic<bool>& stop) {
  const Finally end([&] { stop = true; });
  co_await Signal().wait();
}

Task<> run_stoppably(const Recorder::Work& work) {
  std::atomic<bool> stop;
  co_await race(offload([&] { work(stop); }), stop_when_cancelled(stop));
}

}  // namespace

bool Writing::may_have_made(const Change& change) const {
  return has_run && std::ranges::none_of(pauses, [&](const auto& pause) {
           return change.at > pause.first && change.at < pause.second - clock_tick;
         });
}

Result<Snapshot> record_changes(const Store& store, const Watched& folder, const std::vector<Writing>& writers,
                                Time now, const std::atomic<bool>& stop) {
  Result<Snapshot> snapshot = take_snapshot(store, folder, stop);
  if (!snapshot || !snapshot->differs) return snapshot;
  Step rest = snapshot->changes;
  for (const Writing& writer : writers) {
    const auto is_its = std::bind_front(&Writing::may_have_made, &writer);
    Step step;
    std::ranges::copy_if(snapshot->changes, std::back_inserter(step), is_its);
    std::erase_if(rest, is_its);
    CREWD_TRY(store.add_step(writer.author, std::move(step)));
  }
  // A background command may have outlived its turn, so what is lost between turns is kept too.
  Result<> saved = store.add_step({.id = random_id(8), .at = now, .folder = folder.path}, std::move(rest));
  if (saved) saved = store.save(snapshot->listing);
  if (!saved) return std::unexpected(saved.error());
  return snapshot;
}

std::list<Writing>::iterator Recorder::find(const Author& author) {
  return std::ranges::find_if(
      writing_, [&](const Writing& one) { return one.author.id == author.id && one.author.folder == author.folder; });
}

fs::path Recorder::note_of(const Author& author) const { return open_ / fingerprint(author.id + author.folder); }

void Recorder::recover() {
  if (std::exchange(recovered_, true)) return;
  std::error_code error;
  for (fs::directory_iterator note(open_, error), last; note != last; note.increment(error)) {
    const Record record = read_record(read_file(note->path(), std::size_t{1} << 20).value_or(""));
    if (record.steps.size() != 1) continue;
    Writing writing{record.author, {record.author.folder}, {}, true, true};
    for (const Change& closed : record.steps.front()) writing.folder.closed.insert(closed.path);
    writing_.push_back(std::move(writing));
    scope_.spawn("snapshot", close(record.author));
  }
}

Task<Result<>> Recorder::begin(Author author, Watched folder) {
  author.folder = folder.path;
  // A turn that is resumed after a crash begins anew.
  while (find(author) != writing_.end() && find(author)->has_ended) co_await changed_.wait();
  const bool is_new = find(author) == writing_.end();
  if (is_new) writing_.push_back({author, std::move(folder), {{Time(), Time::max()}}, false});
  const auto outcome = std::make_shared<Result<>>();
  co_await scope_.spawn("snapshot", open(author, is_new, outcome)).join();
  co_return *outcome;
}

Task<> Recorder::open(Author author, bool is_new, std::shared_ptr<Result<>> outcome) {
  const Store store = Store::of(home_, author.folder);
  co_await lock(store);
  const Finally done([&] { unlock(store); });
  const auto own = find(author);
  if (own == writing_.end()) co_return;
  const bool others_ran = std::ranges::any_of(
      writing_, [&](const Writing& one) { return &one != &*own && one.has_run && one.author.folder == author.folder; });
  if (is_new || others_ran) *outcome = co_await settle(store, own->folder);
  if (is_new && !*outcome) {
    // What was there before is not known, so no change can be taken for this turn's.
    writing_.erase(own);
    co_return;
  }
  if (own->is_paused()) own->pauses.back().second = system_clock().now();
  own->has_run = true;
  if (!is_new) co_return;
  own->pauses.clear();
  Record note{author, {Step()}};
  for (const std::string& path : own->folder.closed) note.steps.front().push_back({path});
  co_await offload(
      [&] {
        if (make_private_folder(open_)) std::ofstream(note_of(author)) << written(note);
      },
      Lane::brief);
}

void Recorder::pause(std::string_view id) {
  for (Writing& one : writing_) {
    if (one.author.id == id && !one.is_paused()) one.pauses.emplace_back(system_clock().now(), Time::max());
  }
}

void Recorder::end(std::string_view id) {
  for (Writing& one : writing_) {
    if (one.author.id == id && !std::exchange(one.has_ended, true)) scope_.spawn("snapshot", close(one.author));
  }
}

Task<> Recorder::close(Author author) {
  const Store store = Store::of(home_, author.folder);
  {
    co_await lock(store);
    const Finally done([&] { unlock(store); });
    const auto own = find(author);
    if (own == writing_.end()) co_return;
    const Result<> settled = own->has_run ? co_await settle(store, own->folder) : Result<>();
    if (!settled)
      log::warn("what {} changed in {} is not recorded: {}", author.agent, author.folder, settled.error().message);
    writing_.erase(own);
    std::error_code ignored;
    fs::remove(note_of(author), ignored);
  }
  if (added_since_sweep_ > bytes_between_sweeps) co_await sweep();
}

Task<Result<>> Recorder::settle(Store store, Watched folder) {
  std::vector<Writing> writers;
  for (Writing& one : writing_) {
    if (one.author.folder != folder.path) continue;
    writers.push_back(one);
    one.has_run = !one.is_paused();
  }
  Result<> outcome;
  std::uint64_t added = 0;
  const Time now = clock_.now();
  co_await run_stoppably([&](const std::atomic<bool>& stop) {
    const Result<Snapshot> snapshot = record_changes(store, folder, writers, now, stop);
    if (!snapshot) outcome = std::unexpected(snapshot.error());
    if (snapshot) added = snapshot->bytes_added;
    if (added > 0 && store.needs_tidying()) added = bytes_between_sweeps + 1;
  });
  added_since_sweep_ += added;
  for (const Writing& writer : writers) find(writer.author)->has_run |= !outcome && writer.has_run;
  co_return outcome;
}

Task<std::vector<Author>> Recorder::at_work() {
  recover();
  while (std::ranges::any_of(writing_, &Writing::has_ended)) co_await changed_.wait();
  std::vector<Author> authors;
  for (const Writing& one : writing_) authors.push_back(one.author);
  co_return authors;
}

Task<> Recorder::with_store(Store store, Work work) {
  co_await lock(store);
  const Finally done([&] { unlock(store); });
  co_await run_stoppably(work);
}

Task<bool> Recorder::sweep() {
  added_since_sweep_ = 0;
  std::vector<Store> stores;
  co_await offload([&] { stores = Store::all_in(home_); });
  std::uint64_t total = 0;
  const Time now = clock_.now();
  for (const Store& store : stores) {
    co_await with_store(store, [&](const std::atomic<bool>& /*stop*/) {
      if (total > most_bytes_in_all) return store.remove();
      if (const Result<> tidied = store.tidy(now); !tidied)
        log::warn("{} could not be tidied: {}", store.path().string(), tidied.error().message);
      total += store.bytes();
    });
  }
  co_return !stores.empty();
}

Task<> Recorder::lock(const Store& store) {
  while (!locked_.insert(store.path()).second) co_await changed_.wait();
}

void Recorder::unlock(const Store& store) {
  locked_.erase(store.path());
  changed_.notify();
}

}  // namespace crewd::undo
