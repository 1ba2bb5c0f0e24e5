// A platform that cannot read its posts back, and whose calls fail in every order.
#include "crewd/platform/poster.hpp"

#include "crewd/platform/cache.hpp"
#include "crewd/platform/reconnector.hpp"

#include "slack/workspace.hpp"
#include "support/catch.hpp"

namespace crewd::platform {
namespace {

class Postcards final : public config::Platform {
 public:
  explicit Postcards(config::Capabilities abilities) : Platform({.name = "postcards", .can = abilities}) {}
  Result<> read_account(const config::Layers& /*layers*/, const config::Environment& /*environment*/,
                        config::Account& /*account*/) const override {
    return {};
  }
  [[nodiscard]] config::Reference channel(std::string_view /*written*/) const override { return {}; }
  [[nodiscard]] config::Reference user(std::string_view /*written*/) const override { return {}; }
  [[nodiscard]] config::Reference target(std::string_view /*written*/) const override { return {}; }
  [[nodiscard]] std::string message_id(const Json& /*given*/) const override { return {}; }
  [[nodiscard]] Result<config::MessageLink> message_link(std::string_view /*written*/) const override { return {}; }
};

class Wall final : public Messenger {
 public:
  enum class Call { works, refused, unconfirmed };

  [[nodiscard]] std::vector<std::string> split(std::string_view markdown) const override {
    return {std::string(markdown)};
  }
  Task<bool> get_ready(int /*connections*/) override {
    ++times_readied;
    co_return is_reachable;
  }
  Task<Sent> send(chat::Post post, Pace /*pace*/) override {
    const Call call = next();
    if (call == Call::refused) co_return std::unexpected(Fault{});
    const std::string id = is_idempotent ? post.key : std::to_string(++sent_);
    shown.emplace(id, post.text);
    if (call == Call::unconfirmed) co_return std::unexpected(Fault{.kind = FaultKind::uncertain});
    co_return id;
  }
  Task<Done> edit(chat::Post post, std::string id, Pace /*pace*/) override {
    const Call call = next();
    if (call != Call::refused) shown.at(id) = post.text;
    if (call != Call::works) co_return std::unexpected(Fault{});
    co_return Done();
  }
  Task<Done> remove(chat::Address /*where*/, std::string id) override {
    shown.erase(id);
    co_return Done();
  }
  [[nodiscard]] chat::Posted posted(const chat::Post& post, std::string id) const override {
    return {post.to.conversation, std::move(id)};
  }
  [[nodiscard]] std::unique_ptr<WorkSign> sign_for(const chat::Work& /*work*/) override { return nullptr; }

  [[nodiscard]] std::ptrdiff_t count(std::string_view text) const {
    return std::ranges::count(shown, text, [](const auto& entry) { return entry.second; });
  }

  bool is_idempotent = false;
  bool is_reachable = true;
  int times_readied = 0;
  int plan = 0;  ///< Each digit in base 3 is the fate of one call.
  std::map<std::string, std::string> shown;

 private:
  Call next() { return static_cast<Call>(std::exchange(plan, plan / 3) % 3); }
  int sent_ = 0;
};

struct Posting : slack::fake::Workspace {
  Posting() { config.set(std::make_shared<config::Snapshot>()); }

  /// Each attempt is made by a new Poster, as after a kill, when the outbox cannot tell what was tried.
  std::shared_ptr<Wall> deliver_until_done(const Postcards& platform, int plan, const std::string& key) {
    auto wall = std::make_shared<Wall>();
    wall->plan = plan;
    wall->is_idempotent = platform.can.idempotent_for > 0ms;
    const chat::Post post{.to = {"main", "C1"}, .key = key, .text = "words", .uncertain = true, .since = loop.now()};
    while (!loop.run(Poster(services, {.id = "main", .platform = &platform}, wall).deliver(post))) continue;
    return wall;
  }

  std::unique_ptr<store::Database> store =
      store::Database::open(":memory:", std::array{chat::History::schema(), State::schema()}).value();
  store::Writer notes{*store, loop};
  Services services{loop.scope(), loop, slack, config, channels, ears, notes, history};
};

constexpr int plans = 3 * 3 * 3 * 3 * 3;

TEST_CASE_METHOD(Posting, "with no way to tell, the words are repeated once at most, marked, and only after a doubt") {
  const Postcards platform({});
  for (int plan = 0; plan < plans; ++plan) {
    CAPTURE(plan);
    const auto wall = deliver_until_done(platform, plan, std::to_string(plan));
    int first_unrefused = plan;
    while (first_unrefused % 3 == 1) first_unrefused /= 3;
    CHECK(wall->count("words") == 1);
    CHECK(wall->count("(This may be a repeat.)\nwords") == (first_unrefused % 3 == 2 ? 1 : 0));
  }
}

TEST_CASE_METHOD(Posting, "an idempotent send leaves one copy") {
  const Postcards platform({.idempotent_for = 1h});
  for (int plan = 0; plan < plans; ++plan) {
    CAPTURE(plan);
    const auto wall = deliver_until_done(platform, plan, "key");
    CHECK(wall->shown == std::map<std::string, std::string>{{"key", "words"}});
  }
}

TEST_CASE_METHOD(Posting,
                 "turns share one look a second at the connections, which slows in an outage and ends with them") {
  const Postcards platform({});
  const auto wall = std::make_shared<Wall>();
  wall->is_reachable = GENERATE(true, false);
  const auto poster = std::make_shared<Poster>(services, config::Account{.id = "main", .platform = &platform}, wall);
  auto first = poster->begin({});
  auto second = poster->begin({});
  loop.advance(500ms);
  first.reset();
  loop.advance(59s);
  second.reset();
  loop.advance(1h);
  CHECK(wall->times_readied == (wall->is_reachable ? 60 : 2));
}

TEST_CASE_METHOD(Posting, "what events keep current serves at any age, until it is expired and has been read again") {
  Cache<int> cache(loop);
  Result<int, Fault> answer = 1;
  const auto get = [&](Age age) {
    return loop.run(cache.get("id", [&]() -> Task<Result<int, Fault>> { co_return answer; }, age)).value();
  };
  CHECK(get(Age::any) == 1);
  answer = 2;
  loop.advance(1h);
  CHECK(get(Age::any) == 1);
  CHECK(get(Age::recent) == 2);

  cache.expire("id");
  answer = std::unexpected(Fault{});
  CHECK(get(Age::any) == 2);
  answer = 3;
  loop.advance(1min);
  CHECK(get(Age::any) == 3);
}

TEST_CASE_METHOD(Posting, "a bot's state is its own, and what has expired goes") {
  const State ours(notes, "p:1");
  REQUIRE(loop.run(ours.set({{"dm 2", "b"}, {"dm 1", "a"}, {"dn", "c", 1min}})));
  CHECK(ours.values_under("dm ") == std::vector<std::string>{"a", "b"});
  CHECK(State(notes, "p:2").get("dn").empty());
  loop.advance(2min);
  REQUIRE(loop.run(ours.set("dm 1", "")));
  CHECK(ours.values_under("d") == std::vector<std::string>{"b"});
}

TEST_CASE_METHOD(Posting, "a connection that ends at once, again and again, is slowed down") {
  Reconnector link(services, "main");
  int connections = 0;
  const auto serve = [&]() -> Task<std::optional<ConnectError>> {
    ++connections;
    link.up();
    co_return std::nullopt;
  };
  link.start(serve);
  loop.advance(10min);
  CHECK(connections > 60);
  CHECK(connections < 200);
  link.stop();
  loop.run(link.stopped());
  CHECK(ears.states == std::vector<std::string>{"starting", "connected", "disconnected"});
}

}  // namespace
}  // namespace crewd::platform
