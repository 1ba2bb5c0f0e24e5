#include "crewd/base/secrets.hpp"
#include "crewd/net/url.hpp"
#include "crewd/tools/web_reach.hpp"

#include "support/catch.hpp"
#include "tools/web/document.hpp"
#include "tools/web/isolate.hpp"

namespace crewd::tools {

TEST_CASE("a URL is checked before anything is sent") {
  remember_secret("planted/secret-1");
  const config::Reach reach{.blocked_hosts = {"*.ads.example"}};
  CHECK(check_web_url(reach, "HTTPS://ads.example/中文?to=a@b"));
  for (const char* url : {"ftp://a.example/", "a.example", "https://x.ADS.example./", "https://me:pw@a.example/",
                          "https://a.example/?k=planted/secret-1", "https://a.example/?k=planted%2Fsecret-1"}) {
    CAPTURE(url);
    CHECK_FALSE(check_web_url(reach, url));
  }
}

TEST_CASE("a link is resolved against its page") {
  const auto [link, target] = GENERATE(
      table<std::string, std::string>({{"c", "https://a.example/x/c"},
                                       {"../c?d=1", "https://a.example/c?d=1"},
                                       {"//b.example/", "https://b.example/"},
                                       {"//127.0.0.1.b.example/c", "https://127.0.0.1.b.example/c"},
                                       {"http://10.0.0.1.b.example:81/c/../d", "http://10.0.0.1.b.example:81/d"},
                                       {"http://10.0.0.1:81/c", "http://10.0.0.1:81/c"},
                                       {"猫 1", "https://a.example/x/%E7%8C%AB%201"},
                                       {"http://b.example/a b", "http://b.example/a%20b"}}));
  CHECK(net::resolve_url("https://a.example/x/y", link) == target);
}

TEST_CASE("a page whose host starts like an address keeps that host for its links") {
  CHECK(net::resolve_url("http://127.0.0.1.a.example/x/y", "/z") == "http://127.0.0.1.a.example/z");
  CHECK(net::resolve_url("http://127.0.0.1.a.example/x/y", "//xb.example/") == "http://xb.example/");
}

TEST_CASE("a document becomes readable text") {
  struct Row {
    const char* name;
    std::string bytes;
    std::string text;
    std::string type = "text/html";
    PageStyle style = PageStyle::markdown;
  };
  const Row row = GENERATE(values<Row>({
      {"structure", "<title>T</title><h2>A &amp;\n B</h2><p>x <b>y</b>, <a href='/z'>z</a><a href='/e'></a>",
       "Title: T\n\n## A & B\n\nx **y**, [z](https://a.example/z)"},
      {"as text", "<h2>A</h2><a href='/z'>z</a>", "A\n\nz", "text/html", PageStyle::text},
      {"what nobody reads", "<nav>n</nav>out<main><script>s</script><p hidden>h<p style='display: none'>d<p>in</main>",
       "in"},
      {"lists", "<ol><li>a<ul><li>b</ul><li>c</ol>", "1. a\n  - b\n2. c"},
      {"a table", "<table><tr><th>a<th>b<tr><td><td><p>2</table>", "| a | b\n| | 2"},
      {"code", "<pre><code>a\n  b</code></pre>", "```\na\n  b\n```"},
      {"GBK", "<meta charset=\"gb2312\">\xc3\xa8", "猫"},
      {"a broken byte",
       "\xEF\xBB\xBF"
       "a\xFF",
       "a\uFFFD", "text/plain; charset=UTF-8"},
      {"JSON", "{\"a\": \"<b>\"}", "{\"a\": \"<b>\"}", "application/json"},
      {"an image", "x", "it is image/png, and only HTML, text, PDF, Word and Excel files can be read", "image/png"},
  }));
  CAPTURE(row.name);
  const auto text = document_text({"https://a.example/", row.type, row.bytes}, row.style);
  CHECK((text ? *text : text.error().message) == row.text);
}

TEST_CASE("isolated work can die without taking the process with it") {
  CHECK(run_isolated([] { return std::string(200'000, 'x'); }, 60s) == std::string(200'000, 'x'));
  CHECK_FALSE(run_isolated([]() -> std::string { std::_Exit(3); }, 60s));
}

}  // namespace crewd::tools
