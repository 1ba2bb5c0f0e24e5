// A boundary with folders nested in each other, in a scratch home.
#pragma once

#include "crewd/permissions/boundary.hpp"

#include "support/scratch.hpp"

namespace crewd::test {

/// A workspace that holds the gateway's state, which holds the handbook.
struct NestedHome {
  NestedHome() {
    for (const char* file : {"work/a.txt", "work/deep/state/key", "work/deep/state/shared/RULES.md", "workshop/b.txt"})
      scratch.write(file, "x");
    boundary.hide(home / "work/deep/state");
    boundary.hide_file(home / "work/crewd.json");
    boundary.add(home / "work", permissions::Access::write);
    boundary.add(home / "work/deep/state/shared", permissions::Access::read);
    boundary.alias(home / "work/shared", home / "work/deep/state/shared");
    fs::create_directory_symlink(home / "workshop", home / "work/out");
    fs::create_directory_symlink("deep/state", home / "work/in");
  }

  test::Scratch scratch;
  fs::path home = fs::canonical(scratch.path());
  permissions::Boundary boundary{home / "work", home};
};

}  // namespace crewd::test
