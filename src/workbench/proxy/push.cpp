// The formats are those of gitprotocol-pack(5) and gitformat-pack(5).
#include "push.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <map>
#include <set>

#define ZLIB_CONST
#include <zlib.h>

#include "crewd/base/async.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/digest.hpp"

namespace crewd::workbench {
namespace {

constexpr std::size_t largest_commit = std::size_t{1} << 20;
constexpr std::size_t most_commit_bytes = std::size_t{16} << 20;
constexpr std::size_t most_refs_traced = 256;
constexpr std::size_t most_bases = 32;

bool is_object_id(std::string_view text) {
  return (text.size() == 40 || text.size() == 64) &&
         text.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool is_null_id(std::string_view id) { return id.find_first_not_of('0') == std::string_view::npos; }

/// Zero past the end, which ends every number and is no instruction.
unsigned take_byte(std::string_view& bytes) {
  if (bytes.empty()) return 0;
  const auto byte = static_cast<unsigned char>(bytes.front());
  bytes.remove_prefix(1);
  return byte;
}

void skip_number(std::string_view& bytes) {
  while ((take_byte(bytes) & 0x80U) != 0) {
  }
}

std::optional<std::string> take_deflated(std::string_view& bytes) {
  if (bytes.empty()) return std::nullopt;
  z_stream stream{.next_in = reinterpret_cast<const Bytef*>(&bytes.front()),
                  .avail_in = static_cast<uInt>(bytes.size())};
  if (inflateInit(&stream) != Z_OK) return std::nullopt;
  const Finally end([&] { inflateEnd(&stream); });
  std::string plain;
  for (int status = Z_OK; status != Z_STREAM_END;) {
    std::array<char, 4096> piece;
    stream.next_out = reinterpret_cast<Bytef*>(piece.data());
    stream.avail_out = piece.size();
    status = inflate(&stream, Z_NO_FLUSH);
    if ((status != Z_OK && status != Z_STREAM_END) || plain.size() > largest_commit) return std::nullopt;
    plain.append(piece.data(), piece.size() - stream.avail_out);
  }
  bytes.remove_prefix(stream.total_in);
  return plain;
}

std::optional<std::string> apply_delta(std::string_view base, std::string_view delta) {
  skip_number(delta);
  skip_number(delta);
  std::string made;
  while (!delta.empty() && made.size() <= largest_commit) {
    const unsigned instruction = take_byte(delta);
    if ((instruction & 0x80U) == 0) {
      made += delta.substr(0, instruction);
      delta.remove_prefix(std::min<std::size_t>(instruction, delta.size()));
      continue;
    }
    std::array<std::size_t, 2> place{};
    for (unsigned bit = 0; bit < 7; ++bit) {
      if ((instruction & (1U << bit)) != 0) place.at(bit / 4) |= std::size_t{take_byte(delta)} << (bit % 4 * 8);
    }
    if (place[0] > base.size()) return std::nullopt;
    made += base.substr(place[0], place[1] == 0 ? 0x10000 : place[1]);
  }
  return delta.empty() ? std::optional(made) : std::nullopt;
}

/// The commits that a pack begins with; git writes them before all else. Their ids are worked out here, so a client
/// cannot claim a history that it does not send.
class PackedCommits {
 public:
  PackedCommits(std::string_view pack, std::size_t id_digits) : id_digits_(id_digits) {
    constexpr std::size_t pack_head = 12;
    if (!pack.starts_with("PACK") || pack.size() < pack_head) return;
    std::size_t kept = 0;
    for (std::string_view rest = pack.substr(pack_head); kept < most_commit_bytes;) {
      const std::size_t offset = pack.size() - rest.size();
      std::optional<std::string> commit = take_commit(rest, offset);
      if (!commit) return;
      kept += commit->size();
      const std::string object = fmt::format("commit {}{}{}", commit->size(), '\0', *commit);
      by_offset_[offset] = by_id_[id_digits == 40 ? net::sha1(object) : net::sha256(object)] = std::move(*commit);
    }
  }

  /// `bases` gains the commits at which the way leaves the pack.
  [[nodiscard]] bool lead_back(std::string_view from, std::string_view to, std::vector<std::string>& bases) const {
    std::set<std::string_view> seen{from};
    for (std::vector<std::string_view> open{from}; !open.empty() && !seen.contains(to);) {
      const auto commit = by_id_.find(open.back());
      if (commit == by_id_.end() && is_object_id(open.back()) && bases.size() < most_bases)
        bases.emplace_back(open.back());
      open.pop_back();
      if (commit == by_id_.end()) continue;
      // Only those that follow the tree's line are parents.
      std::string_view rest = commit->second;
      rest.remove_prefix(std::min(rest.size(), std::string_view("tree \n").size() + id_digits_));
      for (constexpr std::string_view mark = "parent ";
           rest.starts_with(mark) && rest.size() > mark.size() + id_digits_;
           rest.remove_prefix(mark.size() + id_digits_ + 1)) {
        if (const auto [parent, is_new] = seen.insert(rest.substr(mark.size(), id_digits_)); is_new)
          open.push_back(*parent);
      }
    }
    return seen.contains(to);
  }

 private:
  std::optional<std::string> take_commit(std::string_view& rest, std::size_t offset) const {
    enum Type : unsigned { commit = 1, delta_by_offset = 6, delta_by_id = 7 };
    const unsigned first = take_byte(rest);
    const unsigned type = (first >> 4U) & 7U;
    if ((first & 0x80U) != 0) skip_number(rest);
    if (type == commit) return take_deflated(rest);
    std::optional<std::string_view> base;
    if (type == delta_by_offset) {
      unsigned byte = take_byte(rest);
      std::size_t distance = byte & 0x7FU;
      while ((byte & 0x80U) != 0) distance = ((distance + 1) << 7U) | ((byte = take_byte(rest)) & 0x7FU);
      if (const auto found = by_offset_.find(offset - distance); found != by_offset_.end()) base = found->second;
    } else if (type == delta_by_id) {
      std::string id;
      while (id.size() < id_digits_) id += fmt::format("{:02x}", take_byte(rest));
      if (const auto found = by_id_.find(id); found != by_id_.end()) base = found->second;
    }
    const auto delta = base ? take_deflated(rest) : std::nullopt;
    return delta ? apply_delta(*base, *delta) : std::nullopt;
  }

  std::size_t id_digits_;
  std::map<std::string, std::string, std::less<>> by_id_;
  std::map<std::size_t, std::string_view> by_offset_;
};

/// The lines up to the next flush packet.
std::optional<std::vector<std::string_view>> take_packets(std::string_view& bytes) {
  std::vector<std::string_view> packets;
  for (std::size_t size = 0; bytes.size() >= 4; bytes.remove_prefix(size)) {
    const char* const digits = &bytes.front();
    if (std::from_chars(digits, digits + 4, size, 16).ptr != digits + 4 || size > bytes.size()) break;
    if (size == 0) bytes.remove_prefix(4);
    if (size == 0) return packets;
    if (size < 4) break;
    packets.push_back(bytes.substr(4, size - 4));
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::vector<RefUpdate>> read_push(std::string_view start) {
  using Kind = RefUpdate::Kind;
  const auto packets = take_packets(start);
  if (!packets) return std::nullopt;
  std::vector<RefUpdate> updates;
  for (const std::string_view packet : *packets) {
    if (packet.starts_with("shallow ")) continue;
    // A signed push, whose lines lie inside its certificate, is not read.
    const auto words = split(trim(packet.substr(0, packet.find('\0'))), ' ');
    if (words.size() != 3 || !is_object_id(words[0]) || !is_object_id(words[1])) return std::nullopt;
    updates.push_back({is_null_id(words[1])   ? Kind::remove
                       : is_null_id(words[0]) ? Kind::create
                                              : Kind::replace,
                       std::string(words[2]), std::string(words[0]), std::string(words[1])});
  }
  if (std::ranges::count(updates, Kind::replace, &RefUpdate::kind) == 0 || updates.size() > most_refs_traced)
    return updates;
  if (!start.starts_with("PACK")) std::ignore = take_packets(start);  // Push options.
  const PackedCommits commits(start, updates.front().to.size());
  for (RefUpdate& update : updates) {
    if (update.kind == Kind::replace && commits.lead_back(update.to, update.from, update.bases))
      update.kind = Kind::advance;
  }
  return updates;
}

std::string ancestry_question(const RefUpdate& update) {
  const auto packet = [](const std::string& line) { return fmt::format("{:04x}{}\n", line.size() + 5, line); };
  std::string body = packet("want " + update.from + " no-progress") + "0000";
  for (const std::string& base : update.bases) body += packet("have " + base);
  return body + packet("done");
}

std::optional<bool> brings_no_objects(std::string_view answer) {
  // The signature and the version come before the count.
  const std::size_t pack = answer.find("\nPACK");
  if (pack == std::string_view::npos || answer.size() < pack + 13) return std::nullopt;
  return answer.substr(pack + 9, 4).find_first_not_of('\0') == std::string_view::npos;
}

}  // namespace crewd::workbench
