#include "edits.hpp"

#include <algorithm>
#include <vector>

#include "crewd/base/text.hpp"

namespace crewd::tools {
namespace {

struct Splice {
  std::size_t at = 0;
  std::size_t size = 0;
  std::string text;
};

std::string with_crlf(std::string_view text) { return replace_all(replace_all(text, "\r\n", "\n"), "\n", "\r\n"); }

/// Unlike find(), memmem() does not take the product of the two lengths in a text that repeats itself.
std::size_t position_of(std::string_view wanted, std::string_view text) {
  const void* found = text.empty() ? nullptr : ::memmem(text.data(), text.size(), wanted.data(), wanted.size());
  return found == nullptr ? std::string_view::npos
                          : static_cast<std::size_t>(static_cast<const char*>(found) - text.data());
}

Result<Splice> locate_edit(std::string_view original, const TextEdit& edit) {
  if (edit.old_text.empty()) return fail("its oldText is empty");
  std::string wanted = with_crlf(edit.old_text);
  if (position_of(wanted, original) == std::string_view::npos) wanted = edit.old_text;
  const std::size_t at = position_of(wanted, original);
  if (at == std::string_view::npos)
    return fail("its oldText is not in the file; it must match exactly, spaces included");
  if (position_of(wanted, original.substr(at + 1)) != std::string_view::npos)
    return fail("its oldText occurs more than once; add lines around it");
  const std::size_t line_end = std::min(original.find('\n', at), original.rfind('\n'));
  const bool crlf = line_end != std::string_view::npos && original.substr(0, line_end).ends_with('\r');
  return Splice{at, wanted.size(), crlf ? with_crlf(edit.new_text) : edit.new_text};
}

}  // namespace

Result<std::string> apply_edits(std::string_view original, std::span<const TextEdit> edits) {
  std::vector<Splice> splices;
  for (const TextEdit& edit : edits) {
    Result<Splice> splice = locate_edit(original, edit);
    if (!splice) return fail("Edit {}: {}.", splices.size() + 1, splice.error().message);
    splices.push_back(std::move(*splice));
  }
  std::ranges::sort(splices, {}, &Splice::at);
  std::string edited;
  std::size_t done = 0;
  for (const Splice& splice : splices) {
    if (splice.at < done) return fail("Two edits overlap; make them one.");
    edited.append(original.substr(done, splice.at - done)).append(splice.text);
    done = splice.at + splice.size;
  }
  return edited.append(original.substr(done));
}

}  // namespace crewd::tools
