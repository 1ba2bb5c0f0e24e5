// Putting the crew's files in a backup.
#include <algorithm>
#include <array>
#include <fstream>
#include <set>

#include "crewd/base/files.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/board.hpp"
#include "crewd/config/draft.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/permissions/private_places.hpp"
#include "crewd/setup/backup.hpp"
#include "crewd/store/backup.hpp"

#include "archive.hpp"

namespace crewd::setup {
namespace {

constexpr std::size_t packed_row_bytes = std::size_t{1} << 20;
constexpr std::size_t most_files_named = 10;

/// In the state folder. The rest of it is logs, caches, snapshots for undo, and OpenClaw's.
constexpr auto crew_places = std::to_array({"PREFERENCES.md", "shared", "skills", "discussions", "work-folders",
                                            "crewd/conversations", "crewd/openclaw-skills"});
constexpr auto key_places = std::to_array({".env", "credentials", "state/openclaw.sqlite", "state/openclaw.sqlite-wal",
                                           "crewd/imported-keys.json", "crewd/gateway-token"});
/// How the names of other files of keys start. Such files are left out wherever they are.
constexpr auto key_files =
    std::to_array({"auth-profiles.json", "clawdbot.json", "crewd.json", "openclaw-agent.sqlite", ".env."});

std::string some_of(std::span<const std::string> files) {
  return join(files.first(std::min(files.size(), most_files_named)), ", ");
}

class Packer {
 public:
  Packer(store::Database& db, const config::Snapshot& config, Keys keys) : db_(db), config_(config), keys_(keys) {}

  Result<> pack(const fs::path& backup) {
    const config::Paths& paths = config_.paths;
    if (keys_ == Keys::left_out) take_keys_out(db_);
    std::ignore = db_.integer("CREATE TABLE copy.crew_files (kind INTEGER, path TEXT, mode INTEGER, content TEXT)");
    std::ignore = db_.integer("BEGIN");
    add({Packed::home, paths.home});
    add({Packed::state, paths.state});
    add({Packed::main_config, paths.config});
    const std::vector<fs::path> all = roots();
    for (const fs::path& root : all) add({Packed::root, root});
    CREWD_TRY(pack_config());
    never_ = {backup, backup.string() + "-journal"};
    for (const char* name : permissions::private_in_state) never_.insert(paths.state / name);
    for (const char* name : permissions::private_in_home) never_.insert(paths.home / name);
    for (const char* name : permissions::private_files_in_home) never_.insert(paths.home / name);
    never_.insert(all.begin(), all.end());
    never_.insert(config_.files.begin(), config_.files.end());
    for (const fs::path& root : all) walk(root, true);
    std::ignore = db_.integer("COMMIT");
    return {};
  }

  [[nodiscard]] std::vector<std::string> notes() const {
    std::vector<std::string> notes{fmt::format("It holds the database, the config and {} other files.", files_)};
    notes.emplace_back(keys_ == Keys::included ? "It holds your keys: keep it as safe as they are."
                                               : "Keys and .env files are left out; --keys puts them in.");
    if (!masked_.empty())
      notes.push_back(fmt::format("A key is taken out of {} of the files: {}", masked_.size(), some_of(masked_)));
    if (!unread_.empty())
      notes.push_back(fmt::format("{} could not be read, and are left out: {}", unread_.size(), some_of(unread_)));
    return notes;
  }

 private:
  [[nodiscard]] std::vector<fs::path> roots() const {
    const config::Paths& paths = config_.paths;
    std::vector<fs::path> roots{config_.board->root, paths.home / ".agents/skills"};
    for (const config::Agent& agent : config_.agents) roots.push_back(agent.workspace);
    for (const char* name : crew_places) roots.push_back(paths.state / name);
    if (keys_ == Keys::included) {
      for (const char* name : key_places) roots.push_back(paths.state / name);
      for (const config::Agent& agent : config_.agents) roots.push_back(agent.agent_dir);
      roots.push_back(paths.home / ".config/openclaw/gateway.env");
      // Those of tokens and of secret references among them, but not the .env of whatever folder this is run in.
      std::ranges::copy_if(config_.files, std::back_inserter(roots),
                           [](const fs::path& file) { return file.filename() != ".env"; });
    }
    std::error_code absent;
    std::erase_if(roots, [&](const fs::path& root) { return !fs::exists(root, absent); });
    return roots;
  }

  void add(const PackedRow& row) {
    std::ignore =
        db_.integer("INSERT INTO crew_files VALUES (?, ?, ?, ?)", {row.kind, row.path, row.mode, row.content});
  }

  Result<> pack_config() {
    CREWD_TRY(const auto& draft, config::Draft::open(config_.paths, config_.environment));
    for (const auto& [path, text] : keys_ == Keys::included ? draft.texts() : draft.masked_texts()) {
      add({Packed::config, path, 0600,
           keys_ == Keys::included ? text : replace_all(text, config::secret_mask, missing_key)});
      seen_.insert(path);
    }
    return {};
  }

  [[nodiscard]] bool is_left_out(const fs::path& path) const {
    const std::string name = path.filename();
    if (never_.contains(path) || name == "node_modules") return true;
    const bool is_copy_of_config =
        name.starts_with(config_.paths.config.filename().native()) || name.contains(".bak-before-");
    const bool holds_keys = name.ends_with(".env") ||
                            std::ranges::any_of(key_files, [&](const char* start) { return name.starts_with(start); });
    return keys_ == Keys::left_out && (is_copy_of_config || holds_keys);
  }

  /// A root may be a link. One beneath it is stored as a link, since an agent could point it at anything.
  void walk(const fs::path& path, bool is_root) {
    if ((!is_root && is_left_out(path)) || seen_.contains(path)) return;
    std::error_code error;
    const fs::file_status status = is_root ? fs::status(path, error) : fs::symlink_status(path, error);
    if (is_root || fs::is_directory(status)) seen_.insert(path);
    const int mode = static_cast<int>(status.permissions() & fs::perms::all);
    if (fs::is_symlink(status)) add({Packed::link, path, 0, fs::read_symlink(path, error)});
    if (fs::is_regular_file(status)) pack_file(path, mode);
    if (fs::is_directory(status)) {
      add({Packed::folder, path, mode});
      for (fs::directory_iterator each(path, error); !error && each != fs::end(each); each.increment(error))
        walk(each->path(), false);
    }
    if (error) unread_.push_back(path);
  }

  void pack_file(const fs::path& path, int mode) {
    std::ifstream file(path, std::ios::binary);
    for (bool is_first = true; file; is_first = false) {
      file.read(buffer_.data(), std::ssize(buffer_));
      PackedRow row{Packed::file, path, mode, buffer_.substr(0, static_cast<std::size_t>(file.gcount()))};
      // Any other file would be damaged by a change of its length.
      const bool is_whole_text = is_first && file.eof() && !row.content.contains('\0');
      if (keys_ == Keys::left_out && is_whole_text && take_keys_out(row.content)) {
        row.kind = Packed::masked_file;
        masked_.push_back(path);
      }
      add(row);
    }
    file.eof() ? void(++files_) : unread_.push_back(path);
  }

  store::Database& db_;
  const config::Snapshot& config_;
  Keys keys_;
  std::set<fs::path> never_;
  std::set<fs::path> seen_;
  std::string buffer_ = std::string(packed_row_bytes, '\0');
  std::size_t files_ = 0;
  std::vector<std::string> masked_;
  std::vector<std::string> unread_;
};

}  // namespace

Result<std::vector<std::string>> back_up_crew(const config::Snapshot& config, std::span<const store::Schema> schemas,
                                              const fs::path& to, Keys keys) {
  const fs::path database = config.paths.database();
  CREWD_TRY(const auto& db, fs::exists(database) ? store::Database::open_foreign(database)
                                                 : store::Database::open(":memory:", schemas));
  std::vector<std::string> notes;
  const auto add_files = [&](const fs::path& copy) -> Result<> {
    CREWD_TRY(const auto& archive, attach_copy(copy));
    Packer packer(*archive, config, keys);
    CREWD_TRY(packer.pack(copy));
    notes = packer.notes();
    return {};
  };
  CREWD_TRY(store::back_up(*db, to, add_files));
  return notes;
}

}  // namespace crewd::setup
