#include "workbench/worker/copy.hpp"

#include <fstream>
#include <map>
#include <random>

#include "crewd/base/text.hpp"
#include "crewd/permissions/boundary.hpp"

#include "support/catch.hpp"
#include "support/scratch.hpp"

namespace crewd::workbench {
namespace {

struct TwoMachines {
  test::Scratch scratch;
  fs::path home = fs::canonical(scratch.path());
  fs::path here = home / "shared";
  Sharing sharing{.copied = {here}, .root = home / "far"};
  fs::path there = sharing.root + here.string();
  bool made = fs::create_directory(here);
  Copy gateway{sharing, {}, [&](const fs::path& path) { return permissions::is_within(path, here); }};
  Copy worker{sharing};

  static void send(Copy& from, Copy& to) {
    for (bool last = false; !last;) {
      std::string bytes;
      last = from.give(bytes).value();
      // A stream may be cut anywhere.
      const std::size_t half = bytes.size() / 2;
      REQUIRE_FALSE(to.take(bytes.substr(0, half)).value());
      REQUIRE(to.take(bytes.substr(half)).value() == last);
    }
  }
  void exchange() {
    send(gateway, worker);
    send(worker, gateway);
  }
};

std::map<std::string, std::string> all_in(const fs::path& folder) {
  std::map<std::string, std::string> all;
  for (const auto& entry : fs::recursive_directory_iterator(folder)) {
    all[entry.path().lexically_relative(folder)] = entry.is_symlink()     ? "-> " + fs::read_symlink(entry).string()
                                                   : entry.is_directory() ? "/"
                                                                          : read_file(entry, 1 << 20).value();
  }
  return all;
}

void change_something(const fs::path& folder, std::mt19937& random) {
  const auto somewhere = [&] {
    fs::path path = folder;
    for (auto depth = random() % 3 + 1; depth > 0; --depth)
      path /= std::string(1, static_cast<char>('a' + random() % 2));
    return path;
  };
  const fs::path path = somewhere();
  std::error_code impossible;
  switch (random() % 6) {
    case 0:
      return void(fs::remove_all(path, impossible));
    case 1:
      return fs::rename(path, somewhere(), impossible);
    case 2:
      return fs::create_symlink("/absent/target", path, impossible);
    case 3:
      return void(fs::create_directories(path, impossible));
    default:
      std::ofstream(path) << random() % 10;
  }
}

std::string message_about(const std::string& head, const std::string& content) {
  std::string bytes;
  for (const std::string& piece : {head, content, std::string(), std::string()})
    bytes += std::string{0, 0, static_cast<char>(piece.size() >> 8), static_cast<char>(piece.size())} + piece;
  return bytes;
}

TEST_CASE("one exchange carries whatever one side has done") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  TwoMachines two;
  for (int round = 0; round < 150; ++round) {
    const fs::path& side = random() % 2 == 0 ? two.here : two.there;
    for (int step = 0; step < 6; ++step) change_something(side, random);
    const auto wanted = all_in(side);
    two.exchange();
    REQUIRE(all_in(two.here) == wanted);
    REQUIRE(all_in(two.there) == wanted);
    REQUIRE(two.gateway.take_notes().empty());
  }
}

TEST_CASE("two sides that change at once come to agree") {
  std::mt19937 random(GENERATE(1U, 2U, 3U));
  TwoMachines two;
  for (int round = 0; round < 150; ++round) {
    for (int step = 0; step < 8; ++step) change_something(step % 2 == 0 ? two.here : two.there, random);
    for (int again = 0; again < 3; ++again) two.exchange();
    CAPTURE(round);
    REQUIRE(all_in(two.here) == all_in(two.there));
  }
}

TEST_CASE("of a file that both have changed, the gateway's is kept, and that is said") {
  TwoMachines two;
  std::ofstream(two.here / "file") << "the gateway's";
  std::ofstream(two.there / "file") << "the worker's";
  two.exchange();
  CHECK(read_file(two.there / "file", 100) == "the gateway's");
  CHECK(join(two.gateway.take_notes(), "").starts_with((two.here / "file was also changed").string()));
}

TEST_CASE("a file that the gateway has changed outlives its folder on the other side") {
  TwoMachines two;
  fs::create_directory(two.here / "folder");
  std::ofstream(two.here / "folder/file") << "old";
  two.exchange();
  std::ofstream(two.here / "folder/file") << "a person's edit";
  fs::remove_all(two.there / "folder");
  two.exchange();
  CHECK(read_file(two.here / "folder/file", 100) == "a person's edit");
  two.exchange();
  CHECK(all_in(two.there) == all_in(two.here));
}

TEST_CASE("a moved file is under one name or the other, wherever the connection breaks") {
  TwoMachines two;
  fs::create_directory(two.here / "from");
  std::ofstream(two.here / "from/file") << "precious";
  two.exchange();
  fs::rename(two.there / "from", two.there / "to");
  if (GENERATE(false, true)) fs::create_symlink("to", two.there / "from");
  std::string bytes;
  REQUIRE(two.worker.give(bytes).value());
  for (const char byte : bytes) {
    REQUIRE(two.gateway.take(std::string(1, byte)));
    REQUIRE((fs::exists(two.here / "from/file") || fs::exists(two.here / "to/file")));
  }
  CHECK(all_in(two.here) == all_in(two.there));
}

TEST_CASE("the gateway writes nowhere but in its shared folders, whatever it is told") {
  TwoMachines two;
  fs::create_directory_symlink(two.home, two.here / "out");
  two.exchange();
  const std::string path = GENERATE("/../planted", "/out/planted", "//planted", "-beside/planted");
  const Result<bool> taken = two.gateway.take(message_about("f 420 0 " + two.here.string() + path, "text"));
  CHECK((!taken || !two.gateway.take_notes().empty()));
  CHECK_FALSE(fs::exists(two.home / "planted"));
}

TEST_CASE("paths are moved beneath the root, and back") {
  const Sharing sharing{.copied = {"/home/me/app"}, .own = {"/tmp"}, .root = "/far"};
  const std::string written = "cd /home/me/app && cc -I'/home/me/app/x' /home/me/apple /mnt/home/me/app /tmp/a";
  const std::string moved = "cd /far/home/me/app && cc -I'/far/home/me/app/x' /home/me/apple /mnt/home/me/app /tmp/a";
  CHECK(sharing.outward(written) == moved);
  CHECK(sharing.inward(moved + " /far/tmp/b") == written + " /far/tmp/b");
}

}  // namespace
}  // namespace crewd::workbench
