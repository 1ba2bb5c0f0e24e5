#include "remote.hpp"

#include <algorithm>
#include <array>

#include <boost/asio/as_tuple.hpp>
#include <boost/asio/use_awaitable.hpp>
#include <boost/asio/write.hpp>

#include "crewd/base/json_codec.hpp"
#include "crewd/permissions/grants.hpp"
#include "crewd/routing/session_key.hpp"

#include "delivery.hpp"

namespace crewd::workbench {
namespace {

Task<Result<>> write_to_port(Port& port, std::string bytes) {
  const auto [error, count] = co_await boost::asio::async_write(port, boost::asio::buffer(bytes),
                                                                boost::asio::as_tuple(boost::asio::use_awaitable));
  co_await throw_if_cancelled();
  co_return error ? fail("{}", error.message()) : Result<>();
}

}  // namespace

std::shared_ptr<const config::Backend> backend_of(const agent::Turn& turn) {
  const auto& backend = permissions::autonomy_of(turn).backend;
  return backend && backend->spares_main_session && routing::SessionKey(turn.session.key).is_main() ? nullptr : backend;
}

Remote::Remote(std::shared_ptr<const config::Backend> backend, const agent::Turn& turn,
               const permissions::Boundary& boundary, const SandboxLayout& layout)
    : backend_(std::move(backend)), key_(turn.config->paths.state.string() + turn.session.key + turn.task) {
  const fs::path settings = permissions::AgentScratch(turn).settings();
  const fs::path cache = turn.config->paths.home / ".cache";
  sharing_ = {
      .copied = {settings}, .own = {"/tmp", cache}, .links = {{cache / "cargo/config.toml", settings / "cargo.toml"}}};
  std::vector<std::string> hidden = sharing_.own;
  for (const permissions::Folder& folder : boundary.folders()) {
    if (folder.access == permissions::Access::hidden) {
      hidden.push_back(folder.path);
    } else if (std::error_code absent; fs::is_directory(folder.path, absent)) {
      sharing_.copied.push_back(folder.path);
    }
  }
  for (const Mount& mount : layout) {
    if (mount.kind == Mount::Kind::link && std::ranges::count(sharing_.copied, mount.source.string()) > 0)
      sharing_.links.push_back({mount.path, mount.source});
  }
  copy_ = std::make_unique<Copy>(sharing_, hidden, [boundary, settings, cache](const fs::path& path) {
    const permissions::Folder* holder = boundary.holder(path);
    return holder && holder->access == permissions::Access::write && !permissions::is_within(path, settings) &&
           path != cache;
  });
}

Task<Result<>> Remote::start(Port& pipe) {
  const ShellPipe shell{std::bind_front(read_some, std::ref(pipe)), std::bind_front(write_to_port, std::ref(pipe))};
  CREWD_CO_TRY(Delivered delivered, co_await deliver_worker(shell, *backend_, key_));
  sharing_.root = std::move(delivered.root);
  shell_ = std::move(delivered.shell);
  co_return Result<>();
}

Task<Result<std::vector<std::string>>> Remote::exchange_files(Link& link) {
  const std::unique_ptr<Channel> channel = link.open(std::string(files_header) + to_text(encode(sharing_)));
  CREWD_CO_TRY(co_await send_changes(*copy_, *channel));
  CREWD_CO_TRY(co_await receive_changes(*copy_, *channel));
  co_return copy_->take_notes();
}

void Remote::adapt(RunRequest& request) const {
  for (std::string& argument : request.arguments) argument = sharing_.outward(argument);
  request.arguments.front() = shell_;
  request.directory = sharing_.outward(request.directory);
  for (std::string& variable : request.environment) {
    if (variable.starts_with("HOME=") || variable == "TMPDIR=/tmp") {
      variable.insert(variable.find('=') + 1, sharing_.root);
    } else {
      variable = sharing_.outward(variable);
    }
  }
}

}  // namespace crewd::workbench
