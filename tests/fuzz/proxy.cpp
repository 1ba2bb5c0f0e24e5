// What a command sends to the workbench's proxy: an HTTP request, and the step that is read from it. Nothing is sent.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"

#include "fuzz.hpp"
#include "net/message.hpp"
#include "workbench/proxy/registries.hpp"
#include "workbench/proxy/step.hpp"

namespace crewd::fuzz {
namespace {

std::optional<net::RelayedRequest> request_in(std::string_view bytes, std::size_t piece) {
  net::MessageParser parser(net::MessageParser::Kind::request);
  std::string received;
  for (std::size_t at = 0; at < bytes.size() && !parser.done(); at += piece) {
    if (!parser.feed(received.append(bytes.substr(at, piece)))) return std::nullopt;
  }
  if (!parser.has_head()) return std::nullopt;
  const net::Head& head = parser.head();
  return net::RelayedRequest{{"forge.test", 443}, true, head.method, head.target, head.headers, parser.body()};
}

void check_passed_on(const net::RelayedRequest& request) {
  if (!net::check_headers(request.headers)) return;
  const std::string head = net::write_head(fmt::format("{} {} HTTP/1.1", request.method, request.target),
                                           {{"Content-Length", std::to_string(request.body.size())}}, request.headers);
  const auto passed = request_in(head + request.body + "GET /next", head.size());
  expect(passed && passed->method == request.method && passed->target == request.target && passed->body == request.body,
         "the server reads the request that was judged, and no other");
}

void check_step(net::RelayedRequest request) {
  const std::array<std::string, 1> main_branches{"main"};
  const workbench::Effects effects = workbench::step_of(request, main_branches, true).effects;
  expect(std::ranges::includes(effects, workbench::step_of(request, main_branches, false).effects),
         "GitHub's token never needs less approval");
  if (!request.target.ends_with("/git-receive-pack") || request.target.find_first_of("?#") != std::string::npos) return;
  request.body.resize(request.body.size() / 2);
  expect(std::ranges::includes(workbench::step_of(request, main_branches, true).effects, effects),
         "a push that is seen only in part never needs less approval");
}

void try_proxy(std::string_view input) {
  const auto request = request_in(input, 7);
  if (!request) return;
  check_passed_on(*request);
  check_step(*request);
}

void try_push(std::string_view body) {
  check_step({.method = "POST", .target = "/a/b/git-receive-pack", .body = std::string(body)});
  std::ignore = workbench::brings_no_objects(body);
}

void check_host(std::string_view host) {
  expect(host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:[]") == std::string_view::npos,
         "a host is a plain name or an address, never a pattern");
}

/// What servers and tools tell the proxy: an answer that may hold a secret, which is the second half, or an address.
void try_answers(std::string_view input) {
  const auto [answer, secret] = halves(input);
  if (!secret.empty() && !secret.contains('*')) {
    net::Redactor redactor({std::string(secret)});
    std::string passed;
    for (std::size_t at = 0; at < answer.size(); at += 5)
      passed += redactor.pass(std::string(answer.substr(at, 5)), false);
    passed += redactor.pass("", true);
    expect(passed.size() == answer.size() && !passed.contains(secret), "a secret is hidden wherever the bytes are cut");
  }
  workbench::Registries registries;
  workbench::add_answer(registries, {.page = "pip/"}, answer);
  for (const std::string& host : registries.hosts) check_host(host);
  check_host(workbench::host_on_signpost(answer, "href="));
  if (const auto to = net::destination_of(answer)) check_host(to->name());
}

const Target proxy_target("proxy", try_proxy);
const Target push_target("push", try_push);
const Target answers_target("answers", try_answers);

}  // namespace
}  // namespace crewd::fuzz
