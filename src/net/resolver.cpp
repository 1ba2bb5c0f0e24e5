#include "resolver.hpp"

#include <algorithm>
#include <array>
#include <atomic>
#include <cstring>
#include <thread>

#include <boost/asio/this_coro.hpp>
#include <fcntl.h>
#include <netdb.h>

namespace crewd::net {
namespace {

constexpr std::size_t max_lookups = 128;

/// Alternates IPv6 and IPv4, so that a family that does not work costs one timeout and not one for each address.
std::vector<std::string> interleaved(const addrinfo* list) {
  std::array<std::vector<std::string>, 2> families;
  for (const addrinfo* each = list; each != nullptr; each = each->ai_next) {
    Endpoint endpoint;
    std::memcpy(&endpoint.storage, each->ai_addr, each->ai_addrlen);
    families.at(each->ai_family == list->ai_family ? 0 : 1).push_back(endpoint.address());
  }
  std::vector<std::string> addresses;
  for (std::size_t index = 0; index < std::max(families[0].size(), families[1].size()); ++index) {
    for (const auto& family : families) {
      if (index < family.size()) addresses.push_back(family[index]);
    }
  }
  return addresses;
}

Outcome<std::vector<std::string>> look_up(const std::string& host) {
  const addrinfo hints{.ai_socktype = SOCK_STREAM};
  addrinfo* list = nullptr;
  if (const int status = ::getaddrinfo(host.c_str(), nullptr, &hints, &list); status != 0) {
    return fault(status == EAI_AGAIN || !has_network() ? Failure::offline : Failure::unreachable, host,
                 fmt::format("the name could not be looked up ({})", ::gai_strerror(status)));
  }
  const std::unique_ptr<addrinfo, void (*)(addrinfo*)> owner(list, ::freeaddrinfo);
  return interleaved(list);
}

}  // namespace

struct Resolver::Lookup {
  Descriptor finished;  ///< Becomes readable when the thread closes the other end.
  std::atomic<bool> done = false;
  Outcome<std::vector<std::string>> result;  ///< The thread's alone until `done`.
};

Outcome<std::shared_ptr<Resolver::Lookup>> Resolver::join_or_start(const std::string& host) {
  std::erase_if(running_, [](const auto& entry) { return entry.second->done.load(); });
  if (const auto found = running_.find(host); found != running_.end()) return found->second;
  if (running_.size() >= max_lookups) return fault(Failure::offline, host, "too many name lookups are unanswered");

  auto [ours, theirs] = socket_pair();
  if (!ours) return fault(Failure::unreachable, host, last_error().message());
  auto lookup = std::make_shared<Lookup>();
  lookup->finished = std::move(ours);
  std::thread([lookup, host, closed_at_exit = std::move(theirs)] {
    lookup->result = look_up(host);
    lookup->done = true;
  }).detach();
  return running_[host] = std::move(lookup);
}

Task<Outcome<std::vector<std::string>>> Resolver::resolve(std::string host, Timeouts timeouts) {
  if (const auto numeric = to_endpoint(host)) co_return std::vector{numeric->address()};
  if (is_localhost(host)) co_return std::vector<std::string>{"127.0.0.1", "::1"};

  CREWD_CO_TRY(const auto& lookup, join_or_start(host));
  Descriptor copy(::fcntl(lookup->finished.get(), F_DUPFD_CLOEXEC, 0));
  if (!copy) co_return fault(Failure::unreachable, host, last_error().message());
  Stream finished(co_await boost::asio::this_coro::executor, std::move(copy));
  finished.limit(timeouts);
  co_await finished.read();
  if (!lookup->done) co_return fault(Failure::offline, host, "no name server answered in time");
  co_return lookup->result;
}

}  // namespace crewd::net
