#include "crewd/board/prompts.hpp"

#include "crewd/base/embedded.hpp"
#include "crewd/base/files.hpp"
#include "crewd/base/log.hpp"

namespace crewd::board {

std::span<const EmbeddedFile> prompt_files();

namespace {

constexpr std::size_t largest_prompt = 64 * 1024;

fs::path prompt_name(const EmbeddedFile& file) { return fs::path(file.path).lexically_relative("config/board"); }

bool is_present(const fs::path& path) {
  std::error_code absent;
  return fs::exists(fs::symlink_status(path, absent));
}

std::string read_prompt(const fs::path& root, const fs::path& relative) {
  const fs::path folder = root / "prompts";
  if (is_present(folder / relative)) {
    auto text = read_beneath(folder, relative, largest_prompt);
    if (text) text = as_text(*text);
    if (text) return std::string(trim(*text));
    log::warn("[board] {} is not used: {}", (folder / relative).string(), text.error().message);
  }
  const auto files = prompt_files();
  const auto built_in = std::ranges::find(files, relative, prompt_name);
  if (built_in != files.end()) return std::string(trim(built_in->content));
  log::warn("[board] There is no prompt {}. Write it, or correct board.members in crewd.json.",
            (folder / relative).string());
  return {};
}

}  // namespace

std::string compose_prompt(const config::Board& settings, const config::BoardSeat& seat) {
  std::string text = read_prompt(settings.root, fmt::format("templates/{}.md", name(seat.role)));
  if (seat.specialisation.empty()) return text;
  return text + "\n\n" + read_prompt(settings.root, fmt::format("specialisations/{}.md", seat.specialisation));
}

Result<> install_prompts(const fs::path& root) {
  for (const EmbeddedFile& file : prompt_files()) {
    const fs::path path = root / "prompts" / prompt_name(file);
    if (is_present(path)) continue;
    CREWD_TRY(write_file(path, file.content));
  }
  return {};
}

}  // namespace crewd::board
