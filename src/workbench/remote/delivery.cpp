// `sh` and `head` may read more than they need, so each file is sent only once it has been asked for.
#include "delivery.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <sys/utsname.h>
#include <unistd.h>
#ifdef __linux__
#include <link.h>
#include <sys/auxv.h>
#endif

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/workbench/worker.hpp"

#include "route.hpp"

namespace crewd::workbench {
namespace {

constexpr std::string_view asks_for_file = "crewd: send ";
constexpr std::size_t longest_greeting = std::size_t{64} << 10;

constexpr std::string_view delivery_script = R"sh({{ set -e
[ "$(uname -sm)" = "{system}" ] || {{ echo "it is $(uname -sm), and this crewd runs only on {system}" >&2; exit 1; }}
{make_folder}
take() {{ echo "{asks}$(command -v bash || echo /bin/sh) $here"; head -c "$2" >"$here/$1"; }}
{takes}chmod +x "$here/loader"
{start} "$here/loader" --library-path "$here" "$here/crewd" {argument}
exit; }}
)sh";

/// Whoever owns the folder above could swap ours for their own.
constexpr std::string_view make_own_folder = R"sh(mkdir -p {0}
[ -O {0} ] || {{ echo "{0} is another user's: set sandbox.ssh.workspaceRoot" >&2; exit 1; }}
here={0}/crewd-{1}; mkdir -m 700 "$here" 2>/dev/null || here=$(mktemp -d "$here-XXXXXX")
trap 'chmod -R u+rwX "$here" || :; rm -rf "$here"' EXIT; trap 'exit 1' HUP PIPE TERM)sh";

struct ProgramFile {
  std::string name;
  Descriptor file;
  off_t size = 0;
};

Result<std::vector<ProgramFile>> own_program_files() {
#ifdef __linux__
  using Paths = std::vector<std::pair<std::string, fs::path>>;
  Paths paths{{"crewd", "/proc/self/exe"}};
  const auto add = [](dl_phdr_info* loaded, std::size_t /*size*/, void* list) {
    if (const fs::path path = loaded->dlpi_name; path.has_parent_path())
      static_cast<Paths*>(list)->emplace_back(loaded->dlpi_addr == ::getauxval(AT_BASE) ? "loader" : path.filename(),
                                              path);
    return 0;
  };
  ::dl_iterate_phdr(add, &paths);
  std::vector<ProgramFile> files;
  for (const auto& [name, path] : paths) {
    Descriptor file(::open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status{};
    if (!file || ::fstat(file.get(), &status) != 0) return system_failure(path);
    files.push_back({name, std::move(file), status.st_size});
  }
  return files;
#else
  return fail("only a gateway on Linux can have workbenches on other machines");
#endif
}

std::string script_for(const std::vector<ProgramFile>& files, const config::SshHost* host, std::string_view key) {
  utsname system{};
  ::uname(&system);
  std::string takes;
  for (const ProgramFile& one : files) takes += fmt::format("take {} {}\n", one.name, one.size);
  // In a container the worker takes the shell's place, and so is the first process where it can be.
  return fmt::format(delivery_script, fmt::arg("system", fmt::format("{} {}", system.sysname, system.machine)),
                     fmt::arg("make_folder", host ? fmt::format(make_own_folder, host->folder, fingerprint(key))
                                                  : fmt::format("here={}", worker_folder)),
                     fmt::arg("asks", asks_for_file), fmt::arg("takes", takes), fmt::arg("start", host ? "" : "exec"),
                     fmt::arg("argument", worker_argument));
}

/// The rest of that line. A login's own scripts may print first.
Task<Result<std::string>> until_asked(const ShellPipe& pipe) {
  for (std::string said; said.size() < longest_greeting;) {
    const std::string more = co_await pipe.read();
    if (more.empty()) co_return fail("");
    const std::size_t at = said.append(more).find(asks_for_file);
    if (at != std::string::npos && said.ends_with('\n'))
      co_return std::string(trim(said.substr(at + asks_for_file.size())));
  }
  co_return fail("what answered is not a shell");
}

Task<Result<>> send_program_file(const ShellPipe& pipe, const ProgramFile& one) {
  for (off_t sent = 0; sent < one.size;) {
    std::string piece(static_cast<std::size_t>(std::min<off_t>(one.size - sent, 1 << 18)), '\0');
    const auto count = co_await offload([&] { return ::pread(one.file.get(), piece.data(), piece.size(), sent); });
    if (count != std::ssize(piece)) co_return fail("{} could not be read", one.name);
    sent += count;
    if (!co_await pipe.write(std::move(piece))) co_return fail("");
  }
  co_return Result<>();
}

}  // namespace

Task<Result<Delivered>> deliver_worker(ShellPipe pipe, const config::Backend& backend, std::string key) {
  const auto* host = std::get_if<config::SshHost>(&backend.place);
  CREWD_CO_TRY(const auto& files, own_program_files());
  if (!co_await pipe.write(script_for(files, host, key))) co_return fail("");
  std::string said;
  for (const ProgramFile& one : files) {
    CREWD_CO_TRY(said, co_await until_asked(pipe));
    CREWD_CO_TRY(co_await send_program_file(pipe, one));
  }
  const std::size_t space = said.rfind(' ');
  co_return Delivered{host ? said.substr(space + 1) + "/files" : "", said.substr(0, space)};
}

}  // namespace crewd::workbench
