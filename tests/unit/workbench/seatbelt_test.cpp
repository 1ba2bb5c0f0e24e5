// The profile is only text, so it is checked on every system, by a small model of how Seatbelt reads it.
#include <map>
#include <regex>

#include "crewd/base/text.hpp"
#include "crewd/workbench/layout.hpp"

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::workbench {
namespace {

class SeatbeltProfile {
 public:
  explicit SeatbeltProfile(const SandboxLayout& layout, bool network = false) {
    const std::vector<std::string> command =
        seatbelt_sandbox()->confine({.command = {"true"}}, layout, network).command;
    for (std::size_t at = 1; at + 1 < command.size(); at += 2) {
      const std::string& value = command[at + 1];
      if (command[at] == "-p") text = value;
      if (command[at] == "-D") parameters_[value.substr(0, value.find('='))] = value.substr(value.find('=') + 1);
    }
  }

  /// Rules that name the operation itself come before those for its family. Within each, the last match decides.
  [[nodiscard]] bool allows(const std::string& operation, const fs::path& path) const {
    for (const std::string& name : {operation, operation.substr(0, operation.rfind('-')) + "*"}) {
      std::optional<bool> verdict;
      for (const std::string_view rule : lines(text)) {
        if (rule.contains(" " + name + " ") && matches(std::string(rule), path)) verdict = rule.starts_with("(allow");
      }
      if (verdict) return *verdict;
    }
    return false;
  }

  /// "rw", "r" or "".
  [[nodiscard]] std::string access(const fs::path& path) const {
    return std::string(allows("file-read-data", path) ? "r" : "") + (allows("file-write-data", path) ? "w" : "");
  }

  std::string text;

 private:
  [[nodiscard]] bool matches(const std::string& rule, const fs::path& path) const {
    static const std::regex filter(R"re((require-not \()?(subpath|literal) \(param "(\w+)"\))re");
    bool any = false;
    for (std::sregex_iterator found(rule.begin(), rule.end(), filter), end; found != end; ++found, any = true) {
      const fs::path& named = parameters_.at((*found)[3]);
      const bool holds = (*found)[2] == "literal" ? path == named : permissions::is_within(path, named);
      if (holds == (*found)[1].matched) return false;
    }
    return any;
  }

  std::map<std::string, fs::path> parameters_;
};

struct MacHome {
  MacHome() {
    for (const char* file : {".openclaw/openclaw.json", ".openclaw/workspace/SOUL.md", ".openclaw/shared/RULES.md",
                             ".ssh/key", ".config/gh/hosts.yml", ".cargo/bin/cargo"})
      scratch.write(file, "x");
  }

  [[nodiscard]] SeatbeltProfile profile(const fs::path& workspace) const {
    permissions::Boundary boundary(workspace, home);
    for (const fs::path& folder : {state, home / ".ssh", home / ".config/gh"}) boundary.hide(folder);
    boundary.hide_file(home / ".netrc");
    boundary.add(workspace, permissions::Access::write);
    boundary.add(state / "shared", permissions::Access::read);
    return SeatbeltProfile(layout_for(boundary, own, false).value());
  }

  test::Scratch scratch;
  fs::path home = fs::canonical(scratch.path());
  fs::path state = home / ".openclaw";
  permissions::AgentScratch own{config::Paths::from({{"HOME", home}}), "main"};
};

}  // namespace

TEST_CASE("Seatbelt opens a workspace inside the hidden home and state folders") {
  const MacHome mac;
  const SeatbeltProfile profile = mac.profile(mac.state / "workspace");
  const auto [path, access] =
      GENERATE(table<const char*, const char*>({{".openclaw/workspace/SOUL.md", "rw"},
                                                {".openclaw/workspace-cto/SOUL.md", ""},
                                                {".openclaw/shared/RULES.md", "r"},
                                                {".openclaw/openclaw.json", ""},
                                                {".openclaw/crewd/scratch/main/tmp/a", "rw"},
                                                {".openclaw/crewd/scratch/main/settings/gitconfig", "r"},
                                                {".cargo/bin/cargo", "r"},
                                                {".cache/other", ""},
                                                {"Documents/letter", ""}}));
  CAPTURE(path);
  CHECK(profile.access(mac.home / path) == access);
  CHECK(profile.access("/usr/bin/git") == "r");
}

TEST_CASE("Seatbelt keeps what is hidden inside a workspace out of reach, and in its place") {
  const MacHome mac;
  const SeatbeltProfile profile = mac.profile(mac.home);
  CHECK(profile.access(mac.home / ".config/app") == "rw");
  CHECK(profile.access(mac.state / "shared/RULES.md") == "r");
  CHECK(profile.allows("file-write-unlink", mac.home / "notes.md"));
  for (const char* hidden : {".ssh/key", ".netrc", ".config/gh/hosts.yml", ".openclaw/openclaw.json", ".cache/other"}) {
    CAPTURE(hidden);
    CHECK(profile.access(mac.home / hidden).empty());
    for (fs::path step = mac.home / hidden; permissions::is_within(step, mac.home); step = step.parent_path())
      CHECK_FALSE(profile.allows("file-write-unlink", step));
  }
}

TEST_CASE("Seatbelt is given the real path of a state folder that is a link") {
  const MacHome mac;
  fs::rename(mac.state, mac.home / "moved");
  fs::create_directory_symlink("moved", mac.state);
  CHECK(mac.profile(mac.home / "moved/workspace").access(mac.home / "moved/crewd/scratch/main/tmp/a") == "rw");
}

TEST_CASE("a Seatbelt profile is well formed, holds no path of the user's, and opens the network only when asked") {
  const fs::path odd = "/Users/a \") (allow default) (\"=b";
  const bool network = GENERATE(false, true);
  const SeatbeltProfile profile({{Mount::Kind::write, odd, odd}}, network);
  CHECK(profile.access(odd / "file") == "rw");
  CHECK(std::ranges::count(profile.text, '(') == std::ranges::count(profile.text, ')'));
  CHECK(profile.text.contains("(allow network") == network);
  for (const char* absent : {"/Users", "procargs", "SecurityServer", "launchservicesd"})
    CHECK_FALSE(profile.text.contains(absent));
}

TEST_CASE("under Seatbelt a workbench may connect to its proxy's port, and to nothing else") {
  const std::vector<std::string> command =
      seatbelt_sandbox()->start_worker("/opt/crewd", {}, {.proxy_port = 40123}).command;
  const std::string& profile = command.end()[-3];
  CHECK(command.end()[-2] == "/opt/crewd");
  CHECK(profile.contains(R"((allow network-outbound (remote ip "localhost:40123")))"));
  CHECK(profile.find("network-outbound") == profile.rfind("network-outbound"));
}

}  // namespace crewd::workbench
