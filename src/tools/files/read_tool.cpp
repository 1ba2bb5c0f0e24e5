#include <algorithm>

#include <dirent.h>
#include <fcntl.h>

#include "crewd/base/async.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "../attachments/media.hpp"
#include "../ladder/bounded_tool.hpp"
#include "page.hpp"
#include "tools.hpp"

namespace crewd::tools {
namespace {

using agent::ToolResult;

constexpr std::size_t most_names_listed = 100'000;

Result<std::string> list_folder(const Place& place) {
  Result<Descriptor> opened = place.open(O_RDONLY | O_DIRECTORY);
  if (!opened) return std::unexpected(opened.error());
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::fdopendir(opened->release()), ::closedir);
  if (!folder) return system_failure(place.path());
  std::vector<std::string> names;
  for (const dirent* entry = nullptr;
       names.size() <= most_names_listed && (entry = ::readdir(folder.get())) != nullptr;) {
    const std::string name = entry->d_name;
    if (name != "." && name != "..") names.push_back(entry->d_type == DT_DIR ? name + "/" : name);
  }
  if (names.size() > most_names_listed)
    return fail("The folder has over {} names. Search it with `exec`.", most_names_listed);
  std::ranges::sort(names);
  return join(names, "\n");
}

ToolResult read_place(const Place& place, const Json& arguments) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(place.path(), ignored);
  if (!fs::exists(status) && flag_at(arguments, "optional")) return {.text = "(no such file)"};
  const Result<std::string> bytes = fs::is_directory(status) ? list_folder(place) : place.read(largest_tool_file);
  if (!bytes) return ToolResult::of(bytes);
  const std::string name = place.path().filename();
  if (!media_type_of(*bytes).empty()) {
    Result<model::Media> media = as_media(name, *bytes);
    if (!media) return ToolResult::error("It is not shown: " + media.error().message);
    return {.text = fmt::format("{} ({}, {} bytes)", name, media->media_type, bytes->size()),
            .media = {std::move(*media)}};
  }
  Result<std::string> text = as_text(*bytes);
  if (!text)
    return ToolResult::error(fmt::format("{} is not UTF-8 text, an image or a PDF. Look at it with `exec`.", name));
  // Masked before it is cut into pages, since half of a secret would not be recognised.
  return ToolResult::of(page_of(mask_secrets(std::move(*text)), read_page_request(arguments)));
}

class ReadTool final : public BoundedTool {
 public:
  using BoundedTool::BoundedTool;
  bool repeatable(const Json& /*arguments*/) const override { return true; }

 private:
  Task<ToolResult> run_within(const agent::Call& call, const Boundary& boundary) override {
    const Result<Place> place = place_in(call.arguments, boundary, Access::read);
    if (!place) co_return ToolResult::error(place.error().message);
    ToolResult result;
    co_await offload([&] { result = read_place(*place, call.arguments); });
    co_return result;
  }
};

}  // namespace

Result<Place> place_in(const Json& arguments, const Boundary& boundary, Access needed) {
  const std::string& path = text_at(arguments, text_at(arguments, "path").empty() ? "file_path" : "path");
  if (path.empty()) return fail("`path` must name a file, as a string.");
  return boundary.resolve(path, needed);
}

std::shared_ptr<agent::Tool> make_read_tool(const Boundaries& boundaries, Approvals& approvals) {
  model::ToolSpec spec{
      "read",
      "Read a text file, an image or a PDF, or list a folder. offset (from 1) and limit count lines. `folder` asks an "
      "owner for a folder outside yours.",
      R"({"type":"object","properties":{"path":{"type":"string"},"offset":{"type":"integer"},)"
      R"("limit":{"type":"integer"},"folder":{"type":"string"},"reason":{"type":"string"}},"required":["path"]})"};
  return std::make_shared<ReadTool>(std::move(spec), boundaries, approvals);
}

}  // namespace crewd::tools
