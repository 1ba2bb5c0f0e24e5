#include "store.hpp"

#include <algorithm>
#include <fstream>
#include <unordered_set>

#include "crewd/base/git.hpp"
#include "crewd/base/text.hpp"

namespace crewd::undo {
namespace {

constexpr auto kept_for = 24h * 7;
constexpr std::size_t most_records = 200;
constexpr std::size_t most_pack_files = 200;
constexpr std::size_t largest_listing = std::size_t{256} << 20;
/// Tools make the first three again, and a message's files must go when it is deleted.
constexpr std::string_view always_ignored = "node_modules/\n.venv/\n__pycache__/\n/attachments/\n";

std::vector<fs::path> files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error), end; entry != end; entry.increment(error))
    files.push_back(entry->path());
  return files;
}

}  // namespace

Store Store::of(const fs::path& home, const fs::path& folder) { return Store(home / fingerprint(folder.native())); }

std::vector<Store> Store::all_in(const fs::path& home) {
  std::vector<std::pair<fs::file_time_type, fs::path>> by_use;
  for (const fs::path& path : files_in(home)) by_use.emplace_back(Store(path).used_at(), path);
  std::ranges::sort(by_use, std::greater());
  std::vector<Store> stores;
  for (auto& [time, path] : by_use) stores.emplace_back(std::move(path));
  return stores;
}

fs::file_time_type Store::used_at() const {
  std::error_code never;
  return fs::last_write_time(path_ / "listing", never);
}

Result<> Store::prepare() const {
  std::error_code ignored;
  if (fs::exists(path_ / "HEAD", ignored)) return {};
  for (const char* name : {"objects/pack", "refs"}) {
    CREWD_TRY(make_private_folder(path_ / name));
  }
  CREWD_TRY(write_file(path_ / "info/exclude", always_ignored));
  return write_file(path_ / "HEAD", "ref: refs/heads/main\n");
}

std::optional<Listing> Store::listing() const {
  const Result<std::string> text = read_file(path_ / "listing", largest_listing);
  if (!text) return std::nullopt;
  std::error_code ignored;
  fs::last_write_time(path_ / "listing", fs::file_time_type::clock::now(), ignored);
  return read_listing(*text);
}

Result<> Store::save(const Listing& listing) const {
  if (!listing.empty()) return write_file(path_ / "listing", written(listing));
  // Each task begins with an empty folder, which is not worth a sync.
  CREWD_TRY(make_private_folder(path_));
  if (!std::ofstream(path_ / "listing")) return system_failure(path_ / "listing");
  return {};
}

std::vector<Author> Store::authors() const {
  std::vector<Author> authors;
  for (const fs::path& file : files_in(path_ / "records")) {
    std::string line;
    std::getline(std::ifstream(file), line);
    if (Author author = read_record(line).author; author.id == file.filename()) authors.push_back(std::move(author));
  }
  std::ranges::sort(authors, std::greater(), &Author::at);
  return authors;
}

std::optional<Record> Store::record(std::string_view id) const {
  const Result<std::string> text = read_file(path_ / "records" / id, largest_listing);
  return text ? std::optional(read_record(*text)) : std::nullopt;
}

Result<> Store::save(const Record& record) const {
  return write_file(path_ / "records" / record.author.id, written(record));
}

Result<> Store::add_step(const Author& author, Step step) const {
  if (step.empty()) return {};
  Record so_far = record(author.id).value_or(Record{author});
  so_far.steps.push_back(std::move(step));
  return save(so_far);
}

std::uint64_t Store::bytes() const {
  std::uint64_t total = 0;
  for (const fs::path& folder : {path_, path_ / "objects/pack", path_ / "records"}) {
    for (const fs::path& file : files_in(folder)) {
      std::error_code not_a_file;
      if (const auto size = fs::file_size(file, not_a_file); !not_a_file) total += size;
    }
  }
  return total;
}

bool Store::needs_tidying() const {
  return files_in(path_ / "objects/pack").size() > most_pack_files ||
         files_in(path_ / "records").size() > 2 * most_records;
}

Result<> Store::tidy(Time now) const {
  if (used_at() < fs::file_time_type::clock::now() - kept_for) {
    remove();
    return {};
  }
  CREWD_TRY(const auto& latest, read_file(path_ / "listing", largest_listing));
  std::unordered_set<std::string> blobs;
  const auto keep = [&](const Entry& entry) {
    return entry.kind == Kind::file && blobs.insert(entry.content).second ? entry.size : 0;
  };
  for (const auto& [path, entry] : read_listing(latest)) keep(entry);

  std::error_code ignored;
  std::uint64_t history = 0;
  std::size_t count = 0;
  bool dropped = false;
  for (const Author& author : authors()) {
    if (++count > most_records || history > most_bytes_saved || author.at < now - kept_for) {
      dropped |= fs::remove(path_ / "records" / author.id, ignored);
      continue;
    }
    for (const Step& step : record(author.id).value_or(Record{}).steps) {
      for (const Change& change : step) history += keep(change.before) + keep(change.after);
    }
  }

  const std::vector<fs::path> old = files_in(path_ / "objects/pack");
  if (!dropped && old.size() <= 2) return {};
  std::string pack;
  if (!blobs.empty()) {
    Git git({path_}, {"pack-objects", "--quiet", "--window=0", "objects/pack/pack"});
    for (const std::string& blob : blobs) git.write(blob + "\n");
    CREWD_TRY(const auto& name, git.finish());
    pack = fmt::format("pack-{}", trim(name));
  }
  for (const fs::path& file : old) {
    if (file.stem() != pack) fs::remove(file, ignored);
  }
  return {};
}

void Store::remove() const {
  std::error_code ignored;
  // First, so that a crash leaves no listing without its objects.
  fs::remove(path_ / "listing", ignored);
  fs::remove_all(path_, ignored);
}

}  // namespace crewd::undo
