// What a request would do, where it may go, and what is put into it.
#include <random>

#include "crewd/base/text.hpp"

#include "support/catch.hpp"
#include "workbench/proxy/access.hpp"
#include "workbench/proxy/push.hpp"
#include "workbench/proxy/step.hpp"

namespace crewd::workbench {
namespace {

std::string effects_of(std::string method, std::string target, std::string body, net::Headers headers = {}) {
  const net::RelayedRequest request{{"forge.test", 443}, true,           std::move(method), std::move(target),
                                    std::move(headers),  std::move(body)};
  Effects effects = step_of(request, std::vector<std::string>{"main"}, true).effects;
  effects.erase(pushes);
  return join(std::vector(effects.begin(), effects.end()), " ");
}

std::string ref_update(char from, char to, std::string_view ref) {
  const std::string line = fmt::format("{} {} {}", std::string(40, from), std::string(40, to), ref);
  return fmt::format("{:04x}{}", line.size() + 4, line);
}

}  // namespace

TEST_CASE("a push is judged by its refs, and one that cannot be read counts as everything") {
  const std::string everything = "@delete-branch @force-push @main @release";
  const auto [body, effects] = GENERATE_COPY(table<std::string, std::string>({
      {"0000", ""},
      {ref_update('0', 'b', "refs/heads/fix") + "0000", ""},
      {ref_update('0', 'b', "refs/heads/maintenance") + "0000", ""},
      {ref_update('0', 'b', "refs/heads/fix") + ref_update('0', 'b', "refs/heads/Main") + "0000", "@main"},
      {ref_update('0', 'b', std::string("refs/heads/main\0 atomic", 23)) + "0000", "@main"},
      {ref_update('a', 'b', "refs/heads/fix") + "0000", "@force-push"},
      {ref_update('a', '0', "refs/heads/fix") + "0000", "@delete-branch"},
      {ref_update('0', 'b', "refs/tags/v1") + "0000", "@release"},
      {ref_update('0', 'b', "refs/heads/fix"), everything},
      {"000epush-cert\n0000", everything},
      {"", everything},
  }));
  CAPTURE(body);
  CHECK(effects_of("POST", "/a/b.git/git-receive-pack", body) == effects);
  CHECK(effects_of("POST", "/a/b.git/x/../git-receive%2Dpack?a", body) == effects);
  CHECK(effects_of("POST", "/a/b.git/git-receive-pack", body, {{"Content-Encoding", "gzip"}}) == everything);
}

TEST_CASE("no noise passes for a pack that leads back to the old commit") {
  std::mt19937 random(11);
  for (int round = 0; round < 2000; ++round) {
    std::string body = ref_update('a', 'b', "refs/heads/fix") + "0000PACK";
    for (auto length = random() % 60; length > 0; --length) body += static_cast<char>(random());
    REQUIRE(read_push(body).value().at(0).kind == RefUpdate::Kind::replace);
  }
}

TEST_CASE("a call to a forge or a registry is judged by its route") {
  const auto [method, target, body, effects] = GENERATE(table<const char*, const char*, const char*, const char*>({
      {"GET", "/repos/a/b/releases", "", ""},
      {"POST", "/a/b.git/git-upload-pack", "0000", ""},
      {"POST", "/repos/a/b/issues/4/comments", R"({"body":"mergePullRequest"})", ""},
      {"PATCH", "/repos/a/b/pulls/4", "{}", ""},
      {"POST", "/repos/a/b/pulls", "{}", "gh pr create"},
      {"PUT", "/repos/a/b/pulls/4/merge", "", "@main"},
      {"PUT", "/repos/a/b/pulls/4/merge-async", "", "@main"},
      {"POST", "/repos/a/b/pulls/4/reviews/7/events", "{}", ""},
      {"PATCH", "/repos/a/b/pulls/comments/7", "{}", ""},
      {"POST", "/repos/a/b/pulls/4/codespaces", "{}", "@account"},
      {"POST", "/credentials/revoke", "{}", "@account"},
      {"POST", "/graphql", R"j({"query":"mutation { updateTeamReviewAssignment(input: {}) { a } }"})j", "@account"},
      {"POST", "/graphql", R"j({"query":"mutation { deleteIssueType(input: {}) { a } }"})j", "@account"},
      {"POST", "/graphql", R"j({"query":"mutation { revertPullRequest(input: {}) { a } }"})j", "gh pr create"},
      {"PUT", "/api/v3//Repos/a/b/pulls/4/%6derge/", "", "@main"},
      {"PUT", "/api/v4/projects/a%2Fb/merge_requests/4/merge", "", "@main"},
      {"PUT", "/repositories/7/pulls/4/merge", "", "@account"},
      {"POST", "/repos/a/b/releases/9/assets?name=x", "bytes", "@release"},
      {"DELETE", "/repos/a/b/git/refs/heads/old/one", "", "@delete-branch"},
      {"PATCH", "/repos/a/b/git/refs/heads/fix", R"({"sha":"1"})", ""},
      {"PATCH", "/repos/a/b/git/refs/heads/fix", R"({"force":"true"})", "@force-push"},
      {"POST", "/repos/a/b/git/refs", R"({"ref":"refs/tags/v1"})", "@release"},
      {"PUT", "/repos/a/b/contents/README.md", R"({"branch":"fix"})", ""},
      {"PUT", "/repos/a/b/contents/README.md", "{}", "@main"},
      {"DELETE", "/repos/a/b", "", "@account"},
      {"POST", "/user/keys", "{}", "@account"},
      {"POST", "/graphql", R"j({"query":"query($input: X) { viewer { login } }"})j", ""},
      {"POST", "/graphql", R"j({"query":"mutation { addComment(input: {body: \"deleteRef(input\"}) { a } }"})j", ""},
      {"POST", "/api/graphql", R"j({"query":"mutation { m: mergePullRequest # x\n ( ,input: {}) { a } }"})j", "@main"},
      {"POST", "/graphql", R"j({"query":"mutation { updateRepository(input: {}) { a } }"})j", "@account"},
      {"POST", "/graphql", "not JSON", "@account"},
      {"PUT", "/greet", R"({"_id":"greet","dist-tags":{}})", "@release"},
      {"PUT", "/api/v1/crates/new", "bytes", "@release"},
      {"PUT", "/v2/a/b/manifests/latest", "{}", "@release"},
  }));
  CAPTURE(method, target, body);
  CHECK(effects_of(method, target, body) == effects);
}

TEST_CASE("an entry admits its own name and port, and only an exact one leads to a private address") {
  const NetworkAccess access{.hosts = {"a.test", "*.b.test", "c.test:8080", "localhost:5432", "c.test:18789"},
                             .gateway_port = 18789};
  const auto [host, port, address, reached] = GENERATE(table<const char*, std::uint16_t, const char*, bool>({
      {"a.test", 443, "10.0.0.1", true},
      {"a.test", 80, "10.0.0.1", true},
      {"a.test", 22, "10.0.0.1", false},
      {"a.test", 443, "169.254.0.1", false},
      {"xa.test", 443, "10.0.0.1", false},
      {"x.b.test", 443, "11.0.0.1", true},
      {"x.b.test", 443, "10.0.0.1", false},
      {"x.b.test", 8080, "11.0.0.1", false},
      {"b.test", 443, "11.0.0.1", false},
      {"xb.test", 443, "11.0.0.1", false},
      {"c.test", 8080, "127.0.0.1", true},
      {"c.test", 443, "11.0.0.1", false},
      {"127.0.0.1", 5432, "127.0.0.1", true},
      {"c.test", 18789, "127.0.0.1", false},
  }));
  CAPTURE(host, port, address);
  const auto admission = access.admit({host, port});
  CHECK((admission && admission->allow_address(address)) == reached);
}

TEST_CASE("a secret is not sent in the clear, and GitHub's goes nowhere but in Authorization") {
  const Secret acme{"ACME_KEY", "acme-value", {"a.test"}};
  const Secret github{"GH_TOKEN", "github-value", {"a.test"}};
  const auto sent = [](const Secret& secret, bool secure) {
    const std::string stand_in = secret.stand_in();
    net::RelayedRequest request{
        {"a.test", secure ? std::uint16_t{443} : std::uint16_t{80}},
        secure,
        "POST",
        "/?k=" + stand_in,
        {{"Authorization", stand_in}, {"X-Key", stand_in}, {"Content-Type", "application/json"}},
        fmt::format(R"({{"apiKey": "{0}", "text": "{0}"}})", stand_in)};
    put_in_secrets(request, std::vector{&secret});
    const std::string all =
        fmt::format("{} {} {} {}", request.target, request.headers[0].value, request.headers[1].value, request.body);
    return replace_all(replace_all(all, stand_in, "-"), secret.value, "+");
  };
  CHECK(sent(acme, true) == R"(/?k=+ + + {"apiKey": "+", "text": "-"})");
  CHECK(sent(acme, false) == R"(/?k=- - - {"apiKey": "-", "text": "-"})");
  CHECK(sent(github, true) == R"(/?k=- + - {"apiKey": "-", "text": "-"})");
}

TEST_CASE("a secret is hidden in a response wherever that is cut") {
  const std::string response = "a sec secret-value, secret-value secret-va";
  for (std::size_t size = 1; size <= response.size(); ++size) {
    net::Redactor redactor({"secret-value"});
    std::string passed;
    for (std::size_t at = 0; at < response.size(); at += size)
      passed += redactor.pass(response.substr(at, size), at + size >= response.size());
    REQUIRE(passed == "a sec ************, ************ secret-va");
  }
}

}  // namespace crewd::workbench
