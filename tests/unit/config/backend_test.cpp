#include "crewd/config/backend.hpp"

#include "crewd/config/autonomy.hpp"

#include "support/home.hpp"

namespace crewd::config {
namespace {

std::shared_ptr<const Backend> builder_backend(const std::string& own, const std::string& shared = "") {
  const Home home;
  return home.load("{agents: {defaults: {sandbox: {" + shared + "}}, entries: {builder: {sandbox: {" + own + "}}}}}")
      .autonomies->of("builder")
      .backend;
}

TEST_CASE("an agent leaves this machine only when its sandbox is on and names somewhere else") {
  using Row = std::pair<const char*, const char*>;
  const Row row = GENERATE(values<Row>({
      {"", ""},
      {"mode: 'all'", ""},
      {"backend: 'podman'", ""},
      {"mode: 'off', docker: {image: 'node'}", ""},
      {"mode: 'all', backend: 'native', docker: {image: 'node'}", ""},
      {"mode: 'all', backend: 'openshell'", ""},
      {"mode: 'all', docker: {image: 'node'}", "Docker"},
      {"mode: 'non-main', backend: 'podman'", "Podman"},
      {"mode: 'all', backend: 'ssh', ssh: {target: 'ci@build1:2222'}", "SSH to ci@build1"},
      {"mode: 'all', backend: 'ssh', ssh: {target: 'ci@[::1]:22'}", "SSH to ci@::1"},
      {"mode: 'all', backend: 'kubernetes', docker: {image: 'node'}", "Kubernetes"},
  }));
  CAPTURE(row.first);
  const auto backend = builder_backend(row.first);
  CHECK((backend ? backend->name + backend->trouble : "") == row.second);
}

TEST_CASE("a back end that lacks a setting is kept, so that its commands run nowhere else") {
  const std::string own = GENERATE("backend: 'ssh'", "backend: 'kubernetes'",
                                   "backend: 'ssh', ssh: {target: 'far', workspaceRoot: '/tmp/$(id)'}");
  CHECK_FALSE(builder_backend(own, "mode: 'all'")->trouble.empty());
}

TEST_CASE("an agent's container settings are laid over the shared ones") {
  const auto backend = builder_backend("docker: {cpus: 1.5, env: {B: 'own'}, network: 'host'}",
                                       "mode: 'all', docker: {image: 'node', memory: '2g', env: {A: 'a', B: 'b'}}");
  const auto& engine = std::get<ContainerEngine>(backend->place);
  CHECK(engine.options == std::vector<std::string>{"--read-only", "--cap-drop=ALL", "--memory=2g", "--cpus=1.5"});
  CHECK(engine.network == "none");
  CHECK(backend->variables == Environment{{"A", "a"}, {"B", "own"}});
}

}  // namespace
}  // namespace crewd::config
