#include <algorithm>

#include <dirent.h>
#include <fcntl.h>

#include "crewd/base/async.hpp"
#include "crewd/base/page.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/permissions/bounded_tool.hpp"
#include "crewd/tools/documents.hpp"
#include "crewd/tools/pictures.hpp"
#include "crewd/tools/senses.hpp"

#include "../attachments/media.hpp"
#include "tools.hpp"

namespace crewd::tools {
namespace {

using agent::ToolResult;

constexpr std::size_t most_names_listed = 100'000;

/// A name that is not UTF-8 is spelled as a shell takes it, since only a command can open that file.
std::string listed_name(std::string_view name) {
  if (is_utf8(name)) return std::string(name);
  std::string spelled;
  for (const unsigned char byte : name) {
    const bool plain = byte >= ' ' && byte < 0x7F && byte != '\'' && byte != '\\';
    spelled += plain ? std::string(1, static_cast<char>(byte)) : fmt::format("\\x{:02x}", byte);
  }
  return fmt::format("$'{}'", spelled);
}

Result<std::string> list_folder(const permissions::Place& place) {
  CREWD_TRY(auto&& opened, place.open(O_RDONLY | O_DIRECTORY));
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(::fdopendir(opened.release()), ::closedir);
  if (!folder) return system_failure(place.path());
  std::vector<std::string> names;
  for (const dirent* entry = nullptr;
       names.size() <= most_names_listed && (entry = ::readdir(folder.get())) != nullptr;) {
    const std::string name = listed_name(entry->d_name);
    if (name != "." && name != "..") names.push_back(entry->d_type == DT_DIR ? name + "/" : name);
  }
  if (names.size() > most_names_listed)
    return fail("The folder has over {} names. Search it with `exec`.", most_names_listed);
  std::ranges::sort(names);
  return join(names, "\n");
}

Result<std::string> bytes_at(const permissions::Place& place, const Json& arguments) {
  std::error_code ignored;
  const fs::file_status status = fs::symlink_status(place.path(), ignored);
  if (!fs::exists(status) && flag_at(arguments, "optional")) return "(no such file)";
  return fs::is_directory(status) ? list_folder(place) : place.read(largest_tool_file);
}

/// With the first page of its text goes the PDF itself, for a model that can look at it.
ToolResult show_document(const std::string& name, std::string_view bytes, const Result<std::string>& text,
                         const PageRequest& request) {
  ToolResult result =
      text ? ToolResult::of(page_of(*text, request))
           : ToolResult::error(fmt::format("The text of {} cannot be read: {}", name, text.error().message));
  if (request.first_line > 1 || request.column > 0) return result;
  if (Result<model::Media> media = as_media(name, bytes)) {
    result.media.push_back(std::move(*media));
    result.is_error = false;
  }
  return result;
}

ToolResult show_file(const std::string& name, std::string_view bytes, const PageRequest& request) {
  if (!media_type_of(bytes).empty()) {
    Result<model::Media> media = as_media(name, bytes);
    if (!media) return ToolResult::error("It is not shown: " + media.error().message);
    return {.text = fmt::format("{} ({}, {} bytes)", name, media->media_type, bytes.size()),
            .media = {std::move(*media)}};
  }
  Result<std::string> text = as_text(bytes);
  if (!text)
    return ToolResult::error(
        fmt::format("{} is not UTF-8 text, an image or a document. Look at it with `exec`.", name));
  // Masked before it is cut into pages, since half of a secret would not be recognised.
  return ToolResult::of(page_of(mask_secrets(std::move(*text)), request));
}

class ReadTool final : public permissions::BoundedTool {
 public:
  ReadTool(model::ToolSpec spec, const permissions::Boundaries& boundaries, permissions::Approvals& approvals,
           SeenFiles& seen, Senses* senses)
      : permissions::BoundedTool(std::move(spec), boundaries, approvals), seen_(seen), senses_(senses) {}

  bool repeatable(const Json& /*arguments*/) const override { return true; }

 private:
  Task<ToolResult> run_within(const agent::Call& call, const permissions::Boundary& boundary) override {
    const Result<permissions::Place> place = place_in(call.arguments, boundary, permissions::Access::read);
    if (!place) co_return ToolResult::error(place.error().message);
    const std::string name = place->path().filename();
    const PageRequest request = read_page_request(call.arguments);
    Result<std::string> bytes;
    std::optional<DocumentKind> kind;
    ToolResult result;
    co_await offload([&] {
      seen_.see(call.turn.session.key, place->path());
      bytes = bytes_at(*place, call.arguments);
      if (bytes) kind = document_kind(name, *bytes);
      if (!kind) result = bytes ? show_file(name, *bytes, request) : ToolResult::of(bytes);
    });
    if (!kind) co_return bytes ? co_await fit_picture(call.turn, name, *bytes, std::move(result)) : result;
    const Result<std::string> text = co_await extract_text(*call.turn.config, *kind, *bytes);
    co_await offload([&] { result = show_document(name, *bytes, text, request); });
    co_return result;
  }

  /// Any other result is returned as it is.
  Task<ToolResult> fit_picture(const agent::Turn& turn, const std::string& name, std::string_view bytes,
                               ToolResult result) {
    if (const std::string scaled = co_await scaled_picture(*turn.config, bytes); !scaled.empty()) {
      result = show_file(name, scaled, {});
      result.text += fmt::format(", scaled down from a file of {} bytes", bytes.size());
    }
    if (senses_ != nullptr) result.text += co_await senses_->describe_unseen(turn, {}, result.media);
    co_return result;
  }

  SeenFiles& seen_;
  Senses* senses_;
};

}  // namespace

Result<permissions::Place> place_in(const Json& arguments, const permissions::Boundary& boundary,
                                    permissions::Access needed) {
  const std::string& path = text_at(arguments, text_at(arguments, "path").empty() ? "file_path" : "path");
  if (path.empty()) return fail("`path` must name a file, as a string.");
  return boundary.resolve(path, needed);
}

std::shared_ptr<agent::Tool> make_read_tool(const permissions::Boundaries& boundaries,
                                            permissions::Approvals& approvals, SeenFiles& seen, Senses* senses) {
  model::ToolSpec spec{
      "read",
      "Read a text, image, PDF, Word or Excel file, or list a folder. offset (from 1) and limit count lines. `folder` "
      "asks an "
      "owner for a folder outside yours.",
      R"({"type":"object","properties":{"path":{"type":"string"},"offset":{"type":"integer"},)"
      R"("limit":{"type":"integer"},"folder":{"type":"string"},"readOnly":{"type":"boolean"},)"
      R"("reason":{"type":"string"}},"required":["path"]})"};
  return std::make_shared<ReadTool>(std::move(spec), boundaries, approvals, seen, senses);
}

}  // namespace crewd::tools
