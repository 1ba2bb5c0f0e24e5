#include <algorithm>
#include <array>
#include <cstdint>
#include <span>

#include <arpa/inet.h>

#include "crewd/base/text.hpp"
#include "crewd/base/wildcard.hpp"
#include "crewd/config/web_tools.hpp"

namespace crewd::config {
namespace {

using AddressBytes = std::array<std::uint8_t, 16>;

struct AddressRange {
  AddressBytes start;
  std::size_t bits;

  [[nodiscard]] bool holds(const AddressBytes& address) const {
    for (std::size_t bit = 0; bit < bits; ++bit) {
      if (((start.at(bit / 8) ^ address.at(bit / 8)) & (0x80U >> (bit % 8))) != 0) return false;
    }
    return true;
  }
};

// From IANA's registries of special-purpose addresses.
constexpr auto special_ipv4 = std::to_array<AddressRange>({
    {{0}, 8},              // This network
    {{10}, 8},             // Private
    {{100, 64}, 10},       // Carrier-grade NAT
    {{127}, 8},            // Loopback
    {{169, 254}, 16},      // Link-local
    {{172, 16}, 12},       // Private
    {{192, 0, 0}, 24},     // Protocol assignments
    {{192, 0, 2}, 24},     // Documentation
    {{192, 88, 99}, 24},   // 6to4 relays
    {{192, 168}, 16},      // Private
    {{198, 51, 100}, 24},  // Documentation
    {{203, 0, 113}, 24},   // Documentation
    {{224}, 3},            // Multicast, reserved and broadcast
});
constexpr auto special_global_ipv6 = std::to_array<AddressRange>({
    {{0x20, 0x01}, 23},              // Protocol assignments, with Teredo
    {{0x20, 0x01, 0x0d, 0xb8}, 32},  // Documentation
    {{0x20, 0x02}, 16},              // 6to4
    {{0x3f, 0xff}, 20},              // Documentation
});
constexpr AddressRange benchmark_ipv4{{198, 18}, 15};
constexpr AddressRange global_ipv6{{0x20}, 3};
constexpr AddressRange unique_local_ipv6{{0xfc}, 7};
constexpr AddressRange nat64_ipv6{{0x00, 0x64, 0xff, 0x9b}, 96};

bool in_any_range(std::span<const AddressRange> ranges, const AddressBytes& address) {
  return std::ranges::any_of(ranges, [&](const AddressRange& range) { return range.holds(address); });
}

bool may_reach_ipv4(const Reach& reach, const AddressBytes& address) {
  return benchmark_ipv4.holds(address) ? reach.benchmark_range : !in_any_range(special_ipv4, address);
}

bool may_reach_ipv6(const Reach& reach, const AddressBytes& address) {
  // On a network with only IPv6, this is how every IPv4 host resolves.
  if (nat64_ipv6.holds(address)) return may_reach_ipv4(reach, {address[12], address[13], address[14], address[15]});
  if (unique_local_ipv6.holds(address)) return reach.unique_local_range;
  return global_ipv6.holds(address) && !in_any_range(special_global_ipv6, address);
}

}  // namespace

std::string_view without_final_dots(std::string_view host) { return host.substr(0, host.find_last_not_of('.') + 1); }

bool is_blocked(const Reach& reach, std::string_view host) {
  return std::ranges::any_of(reach.blocked_hosts, [&](const std::string& pattern) {
    return matches_any_wildcard(std::array{std::string(without_final_dots(pattern))}, without_final_dots(host));
  });
}

bool may_reach(const Reach& reach, std::string_view host, std::string_view address) {
  if (reach.private_networks || contains_ignoring_case(reach.allowed_hosts, without_final_dots(host))) return true;
  const std::string text(address);
  AddressBytes bytes{};
  if (::inet_pton(AF_INET, text.c_str(), bytes.data()) == 1) return may_reach_ipv4(reach, bytes);
  return ::inet_pton(AF_INET6, text.c_str(), bytes.data()) == 1 && may_reach_ipv6(reach, bytes);
}

}  // namespace crewd::config
