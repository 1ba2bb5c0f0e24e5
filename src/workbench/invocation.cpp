#include "invocation.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr std::string_view wrapper_programs =
    "sh bash zsh dash ksh csh tcsh fish busybox pwsh eval exec source . command builtin trap alias coproc time ! { if "
    "then elif else while until do env sudo doas su xargs nohup nice ionice timeout watch stdbuf setsid flock chroot "
    "unshare nsenter strace script parallel find ssh awk gawk sed python node nodejs perl ruby php lua npx pnpx bunx "
    "uvx";
/// Package managers, and their subcommands that run whatever they are told to.
constexpr std::string_view wrapper_managers = "npm pnpm yarn bun uv pipx poetry bundle conda mise deno";
constexpr std::string_view wrapper_subcommands = "exec x dlx run eval";
constexpr std::string_view git_options_with_value = "-c --git-dir --work-tree --namespace --config-env --attr-source";

void skip_git_options(ProgramCall& call) {
  while (call.subcommand().starts_with('-')) {
    const std::string_view option = call.subcommand();
    const bool has_value = call.arguments.size() > 1 && (option == "-C" || is_one_of(option, git_options_with_value));
    if (option == "-C" && has_value && call.arguments[1].literal) {
      call.folders.push_back(call.arguments[1].text);
    } else if (option != "--no-pager") {
      call.reconfigured = true;
    }
    call.arguments = call.arguments.subspan(has_value ? 2 : 1);
  }
}

}  // namespace

ProgramCall ProgramCall::of(ShellWords words) {
  const std::string_view path = words.front().text;
  ProgramCall call{.program = path.substr(path.rfind('/') + 1), .arguments = words.subspan(1)};
  if (call.program == "git") skip_git_options(call);
  return call;
}

bool ProgramCall::is_wrapper() const {
  const std::string_view unversioned = program.substr(0, program.find_last_not_of("0123456789.") + 1);
  return is_one_of(program, wrapper_programs) || is_one_of(unversioned, wrapper_programs) ||
         (is_one_of(program, wrapper_managers) && is_one_of(subcommand(), wrapper_subcommands));
}

bool is_one_of(std::string_view word, std::string_view words) {
  const std::vector<std::string_view> all = split(words, ' ');
  return std::ranges::find(all, word) != all.end();
}

bool is_long_option(std::string_view word, std::string_view option) {
  const std::string_view name = word.substr(0, word.find('='));
  return name.size() > 2 && name.starts_with("--") && option.starts_with(name);
}

bool has_short_option(std::string_view word, std::string_view letters) {
  return word.starts_with('-') && !word.starts_with("--") && word.find_first_of(letters) != std::string_view::npos;
}

std::vector<ShellWord> words_of_entry(std::string_view entry) {
  CommandLine line = parse_command_line(entry);
  if (!line.plain || line.commands.size() != 1) return {};
  return std::move(line.commands.front().words);
}

}  // namespace crewd::workbench
