#include "crewd/tools/results.hpp"

#include <algorithm>
#include <cctype>

#include "crewd/base/text.hpp"

namespace crewd::tools {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_results = 5;
constexpr std::size_t longest_result_path = 300;
constexpr int most_paths_tried = 20;

/// Whether it is there, and is reached through no link, hidden name or checkout.
bool is_plainly_within(fs::path path, const fs::path& relative) {
  std::error_code ignored;
  return std::ranges::all_of(relative, [&](const fs::path& name) {
    if (name.native().starts_with('.') || fs::exists(path / ".git", ignored)) return false;
    const fs::file_status status = fs::symlink_status(path /= name, ignored);
    return fs::is_directory(status) || fs::is_regular_file(status);
  });
}

bool is_sendable(const fs::path& folder, const fs::path& file, std::size_t most_bytes) {
  std::error_code error;
  const auto size = fs::file_size(folder / file, error);
  return !error && size > 0 && size <= most_bytes && is_plainly_within(folder, file);
}

bool goes_on_as_name(std::string_view rest) {
  if (rest.starts_with('.')) rest.remove_prefix(1);
  return !rest.empty() && (std::isalnum(static_cast<unsigned char>(rest.front())) != 0 ||
                           std::string_view("/_-").contains(rest.front()));
}

/// The longest start of the text that is a path in the folder, with its leading slash. Prose does not mark where a
/// name ends, and a name may have spaces.
std::optional<std::string_view> path_at(std::string_view text, const fs::path& folder) {
  std::error_code ignored;
  const std::size_t longest = text.starts_with('/') ? std::min({text.find('\n'), text.size(), longest_result_path}) : 0;
  for (std::size_t length = longest + 1; length-- > 0;) {
    const std::string_view path = text.substr(0, length);
    if (!goes_on_as_name(text.substr(length)) && !path.ends_with('.') &&
        fs::exists(folder.native() + std::string(path), ignored)) {
      return path;
    }
  }
  return std::nullopt;
}

/// Empty for a folder that holds more than a few things.
std::vector<fs::path> few_entries(const fs::path& folder, const fs::path& within) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator one(folder / within, error), end; one != end; one.increment(error)) {
    if (entries.size() == most_results) return {};
    entries.push_back(within / one->path().filename());
  }
  std::ranges::sort(entries);
  return entries;
}

}  // namespace

std::vector<fs::path> take_named_files(std::string& text, const fs::path& folder, std::size_t most_bytes,
                                       std::string_view alias) {
  std::vector<fs::path> files;
  const auto take = [&](const fs::path& file) {
    if (std::ranges::count(files, file) > 0) return true;
    if (files.size() == most_results || !is_sendable(folder, file, most_bytes)) return false;
    files.push_back(file);
    return true;
  };
  for (const std::string_view spelling : {std::string_view(folder.native()), alias}) {
    std::size_t at = spelling.empty() ? std::string::npos : text.find(spelling);
    for (int tried = 0; at != std::string::npos && tried < most_paths_tried;
         ++tried, at = text.find(spelling, at + 1)) {
      const auto path = path_at(std::string_view(text).substr(at + spelling.size()), folder);
      if (!path) continue;
      const fs::path named = fs::path(*path).relative_path();
      if (take(named)) {
        text.replace(at, spelling.size() + path->size(), named.filename().native());
      } else {
        for (const fs::path& entry : few_entries(folder, named)) take(entry);
      }
    }
  }
  return files;
}

queue::Outgoing result_upload(const queue::Outgoing& post, const fs::path& folder, const fs::path& file) {
  std::error_code ignored;
  const auto version = fs::last_write_time(folder / file, ignored).time_since_epoch().count();
  return {
      .key = std::string(result_prefix) + fingerprint(fmt::format("{}/{} {} {}", post.to.conversation, post.to.thread,
                                                                  (folder / file).native(), version)),
      .to = post.to,
      .agent = post.agent,
      .session = post.session,
      .hands_over = false,
      .file_root = folder,
      .file = file};
}

std::vector<queue::Outgoing> attach_results(const config::Snapshot& config, queue::Outgoing& post,
                                            const fs::path& folder, std::string_view alias) {
  const config::Account* account = config.find_account(post.to.account);
  if (account == nullptr || account->id == config::local_account) return {};
  std::vector<queue::Outgoing> uploads;
  for (const fs::path& file : take_named_files(post.text, folder, account->max_file_bytes, alias)) {
    uploads.push_back(result_upload(post, folder, file));
  }
  return uploads;
}

}  // namespace crewd::tools
