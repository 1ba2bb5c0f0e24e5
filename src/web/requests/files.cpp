#include "files.hpp"

#include <algorithm>
#include <array>

#include <nlohmann/json.hpp>

#include "crewd/agent/turn.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/review/diff.hpp"

#include "turns.hpp"

namespace crewd::web {
namespace {

constexpr std::size_t most_bytes_previewed = std::size_t{1} << 20;
constexpr std::size_t most_bytes_downloaded = std::size_t{64} << 20;
constexpr std::size_t most_names_read = 100'000;
constexpr std::size_t most_changed_paths = 200;

/// None of these can run a script. SVG can.
constexpr auto picture_types = std::to_array<std::pair<std::string_view, const char*>>({{".png", "image/png"},
                                                                                        {".jpg", "image/jpeg"},
                                                                                        {".jpeg", "image/jpeg"},
                                                                                        {".gif", "image/gif"},
                                                                                        {".webp", "image/webp"}});

const char* picture_type(const fs::path& path) {
  const auto* found =
      std::ranges::find(picture_types, lower(path.extension().native()), [](auto& row) { return row.first; });
  return found == picture_types.end() ? nullptr : found->second;
}

/// Agents write the folder, so no link in it is followed.
Result<net::ServerResponse> list_folder(const fs::path& folder, const net::ServerRequest& request) {
  std::vector<fs::path> files;
  std::error_code error;
  std::size_t names = 0;
  for (fs::recursive_directory_iterator each(folder, fs::directory_options::skip_permission_denied, error), end;
       !error && each != end; each.increment(error)) {
    if (++names > most_names_read) return fail("{} holds over {} names.", folder.native(), most_names_read);
    if (each->path().filename() == ".git") each.disable_recursion_pending();
    std::error_code gone;
    if (fs::is_regular_file(each->symlink_status(gone))) files.push_back(each->path());
  }
  std::ranges::sort(files);
  Json rows = Json::array();
  for (const fs::path& file : chosen_page(files, request)) {
    const std::uintmax_t bytes = fs::file_size(file, error);
    rows.push_back({{"path", file.lexically_relative(folder).native()},
                    {"bytes", error ? 0 : bytes},
                    {"isPicture", picture_type(file) != nullptr}});
  }
  return json_response(rows);
}

Result<net::ServerResponse> preview_file(const fs::path& folder, const net::ServerRequest& request) {
  CREWD_TRY(const auto& bytes, read_beneath(folder, parameter(request, "path"), most_bytes_previewed));
  const Result<std::string> text = as_text(bytes);
  if (!text) return fail("It is not text. Download it instead.");
  return json_response({{"text", mask_secrets(*text)}});
}

Result<net::ServerResponse> download_file(const fs::path& folder, const net::ServerRequest& request) {
  const fs::path path = parameter(request, "path");
  CREWD_TRY(auto&& bytes, read_beneath(folder, path, most_bytes_downloaded));
  const char* picture = picture_type(path);
  return net::ServerResponse{
      .headers = {{"Content-Type", picture != nullptr ? picture : "application/octet-stream"},
                  {"Content-Disposition", "attachment; filename*=UTF-8''" + net::url_encode(path.filename().native())},
                  {"Content-Security-Policy", "default-src 'none'; sandbox"},
                  {"Cross-Origin-Resource-Policy", "same-origin"},
                  {"Cache-Control", "no-store"},
                  {"X-Content-Type-Options", "nosniff"}},
      .body = std::move(bytes)};
}

using FolderReader = Result<net::ServerResponse> (*)(const fs::path& folder, const net::ServerRequest&);

Task<net::ServerResponse> read_folder_aside(RequestSources from, FolderReader read, net::ServerRequest request) {
  const auto top = chosen_request(from.db, request);
  if (!top) co_return error_response(400, top.error().message);
  const fs::path folder = agent::task_folder(from.config.get()->paths, work::task_of(from.db, top->id));
  auto answer = co_await offload([&] { return read(folder, request); });
  co_return answer ? std::move(*answer) : error_response(400, answer.error().message);
}

/// A thread's requests share its records, so each is matched to its turn by session and time.
Task<net::ServerResponse> list_turn_changes(RequestSources from, net::ServerRequest request) {
  const auto top = chosen_request(from.db, request);
  if (!top) co_return error_response(400, top.error().message);
  const std::vector<RequestTurn> turns = turns_of(from.db, top->id);
  Json rows = Json::array();
  for (undo::TurnChanges& changes : co_await from.undo.changes(work::task_of(from.db, top->id))) {
    const auto turn = std::ranges::find_if(turns, [&](const RequestTurn& each) {
      return each.first().session == changes.session && each.first().added_at <= changes.at && changes.at <= each.end();
    });
    if (turn == turns.end() || changes.paths.empty()) continue;
    const std::size_t count = changes.paths.size();
    changes.paths.resize(std::min(count, most_changed_paths));
    rows.push_back({{"id", changes.id},
                    {"turn", turn->first().id},
                    {"folder", changes.folder},
                    {"undone", changes.undone},
                    {"paths", changes.paths},
                    {"more", count - changes.paths.size()}});
  }
  co_return json_response(rows);
}

Task<net::ServerResponse> show_difference(RequestSources from, net::ServerRequest request) {
  const auto file =
      co_await from.undo.versions(parameter(request, "turn"), parameter(request, "folder"), parameter(request, "path"));
  if (!file) co_return error_response(400, file.error().message);
  const Result<std::string> before = as_text(file->before.value_or(""));
  const Result<std::string> after = as_text(file->after.value_or(""));
  if (!before || !after) co_return error_response(400, "It is not text, so it is not compared.");
  const std::string diff = co_await offload([&] {
    return *before == *after ? "(its text is the same)\n"
                             : review::unified_diff(mask_secrets(*before), mask_secrets(*after));
  });
  const Json answer{{"diff", diff}};
  co_return json_response(answer);
}

}  // namespace

void add_request_file_routes(Routes& routes, const RequestSources& sources) {
  const auto add = [&](std::string_view name, net::Handler handler) {
    routes.add({.path = fmt::format("/api/crewd/requests/{{id}}/{}", name), .handler = std::move(handler)});
  };
  add("changes", std::bind_front(list_turn_changes, sources));
  add("diff", std::bind_front(show_difference, sources));
  add("files", std::bind_front(read_folder_aside, sources, list_folder));
  add("text", std::bind_front(read_folder_aside, sources, preview_file));
  add("file", std::bind_front(read_folder_aside, sources, download_file));
}

}  // namespace crewd::web
