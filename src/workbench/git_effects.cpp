#include "git_effects.hpp"

#include <algorithm>

#include "crewd/base/text.hpp"

namespace crewd::workbench {
namespace {

constexpr std::string_view harmless_push_options =
    "-u --set-upstream -q --quiet -v --verbose -n --dry-run --progress --no-progress --porcelain --atomic --no-verify "
    "--verify --no-follow-tags --";

std::string_view without_prefix(std::string_view text, std::string_view prefix) {
  return text.starts_with(prefix) ? text.substr(prefix.size()) : text;
}

std::string_view branch_name(std::string_view ref) { return without_prefix(without_prefix(ref, "refs/"), "heads/"); }

class PushReader {
 public:
  PushReader(const Repository& repository, std::span<const std::string> main_branches)
      : repository_(repository), main_branches_(main_branches) {}

  Effects read(ShellWords arguments) && {
    std::size_t operands = 0;
    for (const ShellWord& word : arguments) {
      if (!word.literal) {
        anything();
      } else if (word.text.starts_with('-')) {
        option(word.text);
      } else if (++operands > 1) {
        refspec(word.text);
      }
    }
    if (operands < 2 && !only_tags_) refspec("HEAD");
    if (repository_.redirects_pushes) anything();
    if (repository_.follows_tags) effects_.insert(makes_release);
    return std::move(effects_);
  }

 private:
  void anything() { effects_ = any_push(); }

  void option(std::string_view word) {
    if (word == "-f" || word.starts_with("--force")) {
      effects_.insert(forces_push);
    } else if (is_one_of(word, "-d --delete --prune")) {
      effects_.insert(deletes_branch);
    } else if (is_one_of(word, "--tags --follow-tags")) {
      effects_.insert(makes_release);
      only_tags_ |= word == "--tags";
    } else if (is_one_of(word, "--all --branches")) {
      effects_.insert(changes_main);
    } else if (!is_one_of(word, harmless_push_options)) {
      anything();
    }
  }

  void refspec(std::string_view spec) {
    if (spec.starts_with('+')) effects_.insert(forces_push);
    spec = without_prefix(spec, "+");
    if (spec == ":" || spec.contains('*')) return anything();
    const std::size_t colon = spec.find(':');
    const std::string_view source = spec.substr(0, colon);
    if (source.empty()) effects_.insert(deletes_branch);
    if (source == "tag" || repository_.tags.contains(source)) effects_.insert(makes_release);
    if (colon != std::string_view::npos) return destination(spec.substr(colon + 1));

    const bool is_current = source == "@" || equal_ignoring_case(source, "HEAD");
    const std::string_view branch = is_current ? repository_.branch : branch_name(source);
    destination(branch);
    if (const auto upstream = repository_.upstreams.find(branch); upstream != repository_.upstreams.end()) {
      destination(upstream->second);
    }
  }

  void destination(std::string_view ref) {
    const std::string_view name = branch_name(ref);
    if (name.starts_with("tags/")) effects_.insert(makes_release);
    if (name.empty() || name == "HEAD" || name.contains('@') || contains_ignoring_case(main_branches_, name)) {
      effects_.insert(changes_main);
    }
  }

  const Repository& repository_;
  std::span<const std::string> main_branches_;
  Effects effects_{pushes};
  bool only_tags_ = false;
};

}  // namespace

const std::string_view describe_repository =
    R"sh(echo "branch $(git symbolic-ref -q HEAD)"; git for-each-ref --format='tag %(refname:strip=2)' refs/tags; )sh"
    R"sh(git remote -v | sed -n 's/^[^[:space:]]*[[:space:]]\(.*\) (push)$/url \1/p'; )sh"
    R"sh(git config --get-regexp '^(push\.(default|followtags)|remote\..*\.(push|mirror)|branch\..*\.merge)$')sh";

Repository parse_repository(std::string_view description) {
  Repository repository{.redirects_pushes = !description.contains("branch ")};
  bool pushes_upstream = false;
  for (const std::string_view row : lines(description)) {
    const std::string_view key = row.substr(0, row.find(' '));
    const std::string_view value = trim(row.substr(key.size()));
    if (key == "branch") repository.branch = branch_name(value);
    if (key == "url") repository.remotes.emplace_back(value);
    if (key == "tag") repository.tags.emplace(value);
    if (key == "push.followtags") repository.follows_tags = value != "false";
    if (key == "push.default") pushes_upstream = is_one_of(value, "upstream tracking");
    if (key.starts_with("remote.") || row == "push.default matching") repository.redirects_pushes = true;
    if (key.starts_with("branch.")) {
      repository.upstreams.emplace(without_prefix(key.substr(0, key.rfind('.')), "branch."), value);
    }
  }
  if (!pushes_upstream) repository.upstreams.clear();
  return repository;
}

Effects git_effects(const ProgramCall& git, const Repository& repository, std::span<const std::string> main_branches) {
  if (git.subcommand() != "push") return {};
  return git.reconfigured ? any_push() : PushReader(repository, main_branches).read(git.arguments.subspan(1));
}

}  // namespace crewd::workbench
