#include "crewd/workbench/layout.hpp"

#include "support/catch.hpp"
#include "support/nested_home.hpp"

namespace crewd::workbench {
namespace {

TEST_CASE("the sandbox covers what is hidden, and pins the folders above it") {
  const test::NestedHome nested;
  nested.scratch.write(".cargo/bin/cargo", "");
  nested.scratch.write(".cargo/credentials.toml", "");
  const permissions::AgentScratch own({.state = nested.home / "work/deep/state"}, "builder");
  const SandboxLayout layout = layout_for(nested.boundary, own, false).value();
  const auto kind_at = [&](const char* path) {
    const auto mount = std::ranges::find(layout, nested.home / path, &Mount::path);
    return mount == layout.end() ? std::nullopt : std::optional(mount->kind);
  };
  CHECK(kind_at("work/deep") == Mount::Kind::write);
  CHECK(kind_at("work/deep/state") == Mount::Kind::empty);
  CHECK(kind_at("work/deep/state/shared") == Mount::Kind::read);
  CHECK(kind_at("work/crewd.json") == Mount::Kind::hidden_file);
  CHECK(kind_at(".cargo/bin") == Mount::Kind::read);
  CHECK_FALSE(kind_at(".cargo"));
  const std::string path =
      search_path_within(layout, fmt::format(".:{}/work/bin:/usr/bin", nested.home.string()), nested.home);
  CHECK(path.starts_with(fmt::format("/usr/bin:{}/.cargo/bin:", nested.home.string())));
}

}  // namespace
}  // namespace crewd::workbench
