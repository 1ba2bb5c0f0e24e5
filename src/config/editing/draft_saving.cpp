// Checking a draft, and putting it on disk.
#include <algorithm>
#include <set>

#include "crewd/config/draft.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/config/load.hpp"

#include "../files/documents.hpp"
#include "../leftovers.hpp"
#include "places.hpp"

namespace crewd::config {
namespace {

bool is_within(std::string_view path, std::string_view section) {
  return path.starts_with(section) &&
         (path.size() == section.size() || path[section.size()] == '.' || path[section.size()] == '[');
}

/// The gateway may have a variable, or a model's key, that this process lacks.
bool depends_on_environment(const Diagnostic& warning) {
  return warning.message.contains(", which is not set.") || warning.message.contains(", which cannot be used.");
}

/// Such a limit holds all the same, in tokens.
bool lacks_only_a_price(const Diagnostic& warning) { return warning.message.contains(" while its price is unknown"); }

bool rules_out(const Diagnostic& warning, std::string_view changed) {
  if (warning.message.starts_with(unknown_setting) && is_within(changed, warning.source.path)) return true;
  return is_within(warning.source.path, changed) && !is_about_unused_setting(warning) &&
         !depends_on_environment(warning) && !lacks_only_a_price(warning);
}

/// An edit moves lines and positions, so a warning is recognised without its numbers.
std::string gist_of(const Diagnostic& warning) {
  std::string gist = warning.source.path + warning.message;
  std::erase_if(gist, [](char c) { return c >= '0' && c <= '9'; });
  return gist;
}

Result<> replace_in_place(const fs::path& path, std::string_view text) {
  if (!is_present(path)) return write_file(path, text);
  std::error_code error;
  const fs::path real = fs::canonical(path, error);
  const fs::perms mode = error ? fs::perms::none : fs::status(real, error).permissions();
  if (error) return fail("{}: {}", path.string(), error.message());
  CREWD_TRY(write_file(real, text));
  fs::permissions(real, mode, error);
  if (error) return fail("{}: {}", path.string(), error.message());
  return {};
}

/// All of the files, or none.
Result<> swap_texts(const TextByPath& from, const TextByPath& to) {
  std::vector<fs::path> files;
  for (const auto& [path, text] : from) {
    if (to.at(path) == text) continue;
    if (read_file(path, Inputs::max_file_bytes).value_or(is_present(path) ? "" : blank_settings) != text) {
      return fail("{} was changed meanwhile, and has been left as it is.", path.string());
    }
    files.push_back(path);
  }
  for (std::size_t done = 0; done < files.size(); ++done) {
    const Result<> replaced = replace_in_place(files[done], to.at(files[done]));
    if (replaced) continue;
    for (std::size_t i = 0; i < done; ++i) std::ignore = replace_in_place(files[i], from.at(files[i]));
    return replaced;
  }
  return {};
}

}  // namespace

Result<Draft::Checked> Draft::check() const {
  const Loaded loaded = load_texts(paths_, environment_, texts_);
  if (!loaded.snapshot) return fail("{}", describe(loaded.errors.front()));
  std::multiset<std::string> known;
  if (const auto earlier = load_texts(paths_, environment_, original_).snapshot) {
    for (const Diagnostic& warning : earlier->warnings) known.insert(gist_of(warning));
  }
  Checked checked{.snapshot = loaded.snapshot};
  for (const Diagnostic& warning : loaded.snapshot->warnings) {
    const auto causes_it = [&](const auto& change) {
      // Both files have a section `agents`.
      return (warning.source.file.empty() || warning.source.file == change.first) && rules_out(warning, change.second);
    };
    if (std::ranges::any_of(changes_, causes_it)) {
      return fail("refused, since it would mean that {} {}", warning.source.path, warning.message);
    }
    if (known.extract(gist_of(warning)).empty()) checked.new_warnings.push_back(describe(warning));
  }
  return checked;
}

Result<std::vector<fs::path>> Draft::back_up(std::string_view label) const {
  const std::string day = local_time(system_clock().now(), "%Y%m%d");
  std::vector<fs::path> copies;
  for (const auto& [path, text] : original_) {
    if (texts_.at(path) == text || !is_present(path)) continue;
    fs::path copy = fmt::format("{}.bak-before-{}-{}", path.string(), label, day);
    std::error_code reported_by_the_write;
    for (int number = 2; fs::exists(copy, reported_by_the_write); ++number) {
      copy = fmt::format("{}.bak-before-{}-{}-{}", path.string(), label, number, day);
    }
    CREWD_TRY(write_file(copy, text));
    copies.push_back(std::move(copy));
  }
  return copies;
}

Result<> Draft::save() const { return swap_texts(original_, texts_); }

Result<> Draft::roll_back() const { return swap_texts(texts_, original_); }

}  // namespace crewd::config
