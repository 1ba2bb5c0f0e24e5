#include <map>
#include <mutex>

#include <fcntl.h>
#include <nlohmann/json.hpp>
#include <sys/stat.h>
#include <unistd.h>

#include "crewd/base/async.hpp"
#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"
#include "crewd/base/words.hpp"
#include "crewd/permissions/bounded_tool.hpp"

#include "edits.hpp"
#include "patch.hpp"
#include "tools.hpp"

namespace crewd::tools {
namespace {

/// Each edit or hunk may search its whole file, while every other call that writes waits.
constexpr std::size_t most_bytes_searched = std::size_t{1} << 30;
constexpr std::size_t most_patched_lines = 2'000'000;

/// Who writes, and where they may.
struct FileAuthor {
  const permissions::Boundary& boundary;
  const std::string& session;
  SeenFiles& seen;
};

Result<> check_search(std::size_t bytes) {
  if (bytes <= most_bytes_searched) return {};
  return fail("The number of changes times the size of the file is over {} GB. Make fewer in one call.",
              most_bytes_searched >> 30);
}

bool is_taken(const permissions::Place& place) {
  std::error_code ignored;
  return fs::exists(fs::symlink_status(place.path(), ignored));
}

/// The model is shown a placeholder for a known secret. Written back, that would destroy the real value.
Result<> keeps_secrets(const permissions::Place& place, std::string_view content) {
  constexpr std::string_view placeholder = "[secret]";
  if (!content.contains(placeholder)) return {};
  const std::string bytes = place.read(largest_tool_file).value_or("");
  const std::string old = as_text(bytes).value_or(bytes);
  if (old.contains(placeholder) || mask_secrets(old) == old) return {};
  return fail("{} holds a secret that you see as {}, and this would overwrite it. Use `edit` on the text around it.",
              place.path().string(), placeholder);
}

Result<> remove_file(const permissions::Place& place) {
  const Result<Descriptor> folder =
      permissions::Place{place.root, place.relative.parent_path() / "."}.open(O_RDONLY | O_DIRECTORY);
  if (!folder) return std::unexpected(folder.error());
  if (::unlinkat(folder->get(), place.relative.filename().c_str(), 0) != 0) return system_failure(place.path());
  return {};
}

Result<std::string> write_whole(const Json& arguments, const FileAuthor& author) {
  if (!member(arguments, "content").is_string()) return fail("`content` must be the file's text, as a string.");
  const std::string& content = text_at(arguments, "content");
  CREWD_TRY(const auto& place, place_in(arguments, author.boundary, permissions::Access::write));
  if (const Result<> current = author.seen.check_current(author.session, place.path()); !current)
    return fail("{} Nothing was written.", current.error().message);
  CREWD_TRY(keeps_secrets(place, content));
  CREWD_TRY(place.write(content));
  author.seen.changed(author.session, place.path());
  author.seen.see(author.session, place.path());
  return fmt::format("Wrote {} bytes to {}.", content.size(), place.path().string());
}

Result<std::vector<TextEdit>> read_edits(const Json& arguments) {
  constexpr std::size_t most_edits = 1000;
  std::vector<Json> written = array_at(arguments, "edits");
  if (arguments.contains("oldText") || written.empty()) written.push_back(arguments);
  if (written.size() > most_edits) return fail("One call takes {} edits at most.", most_edits);
  std::vector<TextEdit> edits;
  for (const Json& edit : written) {
    if (!member(edit, "oldText").is_string() || !member(edit, "newText").is_string()) {
      return fail("`edits` must be a list of objects, each with the strings oldText and newText.");
    }
    edits.push_back({text_at(edit, "oldText"), text_at(edit, "newText")});
  }
  return edits;
}

Result<std::string> edit_in_place(const Json& arguments, const FileAuthor& author) {
  CREWD_TRY(const auto& edits, read_edits(arguments));
  CREWD_TRY(const auto& place, place_in(arguments, author.boundary, permissions::Access::write));
  CREWD_TRY(const auto& original, place.read(largest_tool_file));
  CREWD_TRY(check_search(edits.size() * original.size()));
  const Result<std::string> edited = apply_edits(original, edits);
  if (!edited) {
    return fail("{} Nothing was changed.{}", edited.error().message,
                is_utf8(original) ? "" : " The file is not UTF-8, so `write` it whole instead.");
  }
  CREWD_TRY(place.write(*edited));
  author.seen.changed(author.session, place.path());
  return fmt::format("Edited {}.", place.path().string());
}

/// All of a patch is worked out before any of it is written, so that a hunk that does not fit changes nothing.
class PatchPlan {
 public:
  explicit PatchPlan(const FileAuthor& author) : author_(author) {}

  Result<> add(const FilePatch& patch) {
    const Result<permissions::Place> place = author_.boundary.resolve(patch.path, permissions::Access::write);
    if (!place) return std::unexpected(place.error());
    if (patch.kind == FilePatch::Kind::add) return create(*place, patch.content, {});
    CREWD_TRY(const auto& original, current(*place));
    if (const Result<> fits = count_work(patch, original); !fits)
      return fail("{}: {}", patch.path, fits.error().message);
    Change& change = changes_.try_emplace(place->path(), Change{*place}).first->second;
    change.content.reset();
    if (patch.kind == FilePatch::Kind::remove) return author_.seen.check_current(author_.session, place->path());
    Result<std::string> patched = apply_hunks(original, patch.hunks);
    if (!patched) return fail("{}: {}", patch.path, patched.error().message);
    CREWD_TRY(const auto& target,
              patch.move_to.empty() ? place : author_.boundary.resolve(patch.move_to, permissions::Access::write));
    std::error_code ignored;
    return create(target, std::move(*patched),
                  patch.move_to.empty() ? fs::perms::none : fs::status(place->path(), ignored).permissions());
  }

  /// Removals come last, so that a failure part-way loses nothing.
  Result<std::string> apply() const {
    std::vector<std::string> done;
    for (const bool removing : {false, true}) {
      for (const auto& [path, change] : changes_) {
        if (change.content.has_value() == removing) continue;
        if (const Result<> made = make(change); !made)
          return fail("{}. Done before that: {}", made.error().message, join(done, ", "));
        author_.seen.changed(author_.session, path);
        done.push_back(fmt::format("{} {}", removing ? "Removed" : "Wrote", path.string()));
      }
    }
    return join(done, "\n");
  }

 private:
  struct Change {
    permissions::Place place;
    std::optional<std::string> content;  ///< Empty removes the file.
    fs::perms mode = fs::perms::none;    ///< Of a moved file.
  };

  static Result<> make(const Change& change) {
    if (!change.content) return is_taken(change.place) ? remove_file(change.place) : Result<>();
    Result<> written = change.place.write(*change.content);
    if (!written || (change.mode & fs::perms::owner_exec) == fs::perms::none) return written;
    const Result<Descriptor> file = change.place.open(O_RDONLY);
    if (!file || ::fchmod(file->get(), static_cast<mode_t>(change.mode & fs::perms::all)) != 0)
      return system_failure(change.place.path());
    return {};
  }

  Result<> count_work(const FilePatch& patch, std::string_view original) {
    searched_ += original.size();
    if (patch.kind == FilePatch::Kind::remove) return check_search(searched_);
    held_ += original.size();
    if (held_ > largest_tool_file) return fail("One patch updates {} MB of files at most.", largest_tool_file >> 20);
    if (has_more_lines_than(original, most_patched_lines))
      return fail("It has over {} lines. Use `edit`.", most_patched_lines);
    for (const PatchHunk& hunk : patch.hunks) searched_ += (hunk.anchors.size() + 1) * original.size();
    return check_search(searched_);
  }

  Result<std::string> current(const permissions::Place& place) const {
    const auto planned = changes_.find(place.path());
    if (planned == changes_.end()) return place.read(largest_tool_file);
    if (!planned->second.content) return fail("{} is removed earlier in the patch.", place.path().string());
    return *planned->second.content;
  }

  Result<> create(const permissions::Place& place, std::string content, fs::perms mode) {
    const auto planned = changes_.find(place.path());
    if (planned == changes_.end() ? is_taken(place) : planned->second.content.has_value()) {
      return fail("{} exists already. Update it, or delete it first.", place.path().string());
    }
    changes_.insert_or_assign(place.path(), Change{place, std::move(content), mode});
    return {};
  }

  const FileAuthor& author_;
  std::map<fs::path, Change> changes_;
  std::size_t held_ = 0;
  std::size_t searched_ = 0;
};

Result<std::string> patch_files(const Json& arguments, const FileAuthor& author) {
  CREWD_TRY(const auto& files, parse_patch(text_at(arguments, "input")));
  PatchPlan plan(author);
  for (const FilePatch& file : files) {
    if (const Result<> added = plan.add(file); !added) return fail("{}\nNothing was changed.", added.error().message);
  }
  return plan.apply();
}

class WritingTool final : public permissions::BoundedTool {
 public:
  using Work = Result<std::string> (*)(const Json& arguments, const FileAuthor& author);

  WritingTool(model::ToolSpec spec, Work work, const permissions::Boundaries& boundaries,
              permissions::Approvals& approvals, SeenFiles& seen)
      : permissions::BoundedTool(std::move(spec), boundaries, approvals), work_(work), seen_(seen) {}

  bool changes_files() const override { return true; }

 private:
  std::string path_changed_by(const Json& arguments) const override {
    return work_ == patch_files ? "" : text_at(arguments, "path");
  }

  Task<agent::ToolResult> run_within(const agent::Call& call, const permissions::Boundary& boundary) override {
    // An agent's threads share its files, and two edits at once would lose one.
    static std::mutex one_at_a_time;
    Result<std::string> result;
    co_await offload([&] {
      const std::scoped_lock lock(one_at_a_time);
      result = work_(call.arguments, {boundary, call.turn.session.key, seen_});
    });
    co_return agent::ToolResult::of(std::move(result));
  }

  Work work_;
  SeenFiles& seen_;
};

}  // namespace

agent::Tools make_writing_tools(const permissions::Boundaries& boundaries, permissions::Approvals& approvals,
                                SeenFiles& seen) {
  const auto tool = [&](model::ToolSpec spec, WritingTool::Work work) {
    return std::make_shared<WritingTool>(std::move(spec), work, boundaries, approvals, seen);
  };
  return {
      tool({"write", "Create or replace a file, and its folder.",
            R"({"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},)"
            R"("required":["path","content"]})"},
           write_whole),
      tool({"edit", "Replace exact text in a file. Each oldText must occur once.",
            R"({"type":"object","properties":{"path":{"type":"string"},"edits":{"type":"array","items":)"
            R"({"type":"object","properties":{"oldText":{"type":"string"},"newText":{"type":"string"}},)"
            R"("required":["oldText","newText"]}}},"required":["path","edits"]})"},
           edit_in_place),
      tool({"apply_patch",
            "Change several files: `*** Begin Patch`, then `*** Add File: p` (+ lines), `*** Delete File: p` or "
            "`*** Update File: p` (@@ hunks), then `*** End Patch`.",
            R"({"type":"object","properties":{"input":{"type":"string"}},"required":["input"]})"},
           patch_files),
  };
}

}  // namespace crewd::tools
