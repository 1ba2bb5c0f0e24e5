#include "step.hpp"

#include <algorithm>
#include <array>
#include <cctype>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/net/url.hpp"

#include "../invocation.hpp"

namespace crewd::workbench {
namespace {

using Names = std::span<const std::string>;

constexpr std::size_t most_refs_shown = 40;
constexpr std::size_t body_on_card = 600;

struct ApiRoute {
  std::string_view path;    ///< "*" is any one part. It also stands for the paths beneath it.
  std::string_view effect;  ///< Empty for everyday work.
};

/// The first that matches a request other than a GET holds. GitHub's, which Gitea shares; GitLab's; the registries'.
constexpr auto writing_routes = std::to_array<ApiRoute>({
    {"repos/*/*/pulls/*/merge", changes_main},
    {"repos/*/*/pulls/*/merge-async", changes_main},
    {"repos/*/*/pulls/comments", ""},
    {"repos/*/*/pulls/*/comments", ""},
    {"repos/*/*/pulls/*/reviews", ""},
    {"repos/*/*/pulls/*/requested_reviewers", ""},
    {"repos/*/*/pulls/*/update-branch", ""},
    {"repos/*/*/pulls/*/*", changes_account},
    {"repos/*/*/pulls/*", ""},
    {"repos/*/*/pulls", opens_pull_request},
    {"repos/*/*/merges", changes_main},
    {"repos/*/*/merge-upstream", changes_main},
    {"repos/*/*/branches/*/rename", deletes_branch},
    {"repos/*/*/releases/generate-notes", ""},
    {"repos/*/*/releases", makes_release},
    {"repos/*/*/issues", ""},
    {"repos/*/*/labels", ""},
    {"repos/*/*/git/blobs", ""},
    {"repos/*/*/git/trees", ""},
    {"repos/*/*/git/commits", ""},
    {"projects/*/merge_requests/*/merge", changes_main},
    {"projects/*/releases", makes_release},
    {"projects/*/repository/tags", makes_release},
    {"crates/new", makes_release},
    {"gems", makes_release},
});
constexpr std::string_view github_resources =
    "repos repositories user users orgs organizations teams gists projects enterprises admin app applications "
    "app-manifests credentials installation notifications agents";
/// By name, since those that change an organisation's settings speak of issues and reviews too.
constexpr std::string_view everyday_mutations =
    "addComment updateIssueComment deleteIssueComment minimizeComment unminimizeComment addReaction removeReaction "
    "addDiscussionComment updateDiscussionComment createIssue updateIssue updateIssueIssueType closeIssue reopenIssue "
    "pinIssue unpinIssue addSubIssue removeSubIssue reprioritizeSubIssue createLabel updateLabel deleteLabel "
    "addLabelsToLabelable removeLabelsFromLabelable clearLabelsFromLabelable addAssigneesToAssignable "
    "removeAssigneesFromAssignable replaceActorsForAssignable updatePullRequest updatePullRequestBranch "
    "closePullRequest reopenPullRequest convertPullRequestToDraft markPullRequestReadyForReview dequeuePullRequest "
    "disablePullRequestAutoMerge requestReviews requestReviewsByLogin addPullRequestReview submitPullRequestReview "
    "updatePullRequestReview deletePullRequestReview dismissPullRequestReview addPullRequestReviewComment "
    "updatePullRequestReviewComment deletePullRequestReviewComment addPullRequestReviewThread "
    "addPullRequestReviewThreadReply resolveReviewThread unresolveReviewThread";

/// As a server would read it.
std::vector<std::string> path_parts(std::string_view target) {
  std::vector<std::string> parts;
  for (const std::string_view written : split(target.substr(0, target.find_first_of("?#")), '/')) {
    // GitLab names a project "group%2Fname".
    const bool is_one = !parts.empty() && parts.back() == "projects";
    const std::string decoded = lower(net::url_decode(written));
    for (const std::string_view part : is_one ? std::vector<std::string_view>{decoded} : split(decoded, '/')) {
      if (part == ".." && !parts.empty()) parts.pop_back();
      if (!part.empty() && part != "." && part != "..") parts.emplace_back(part);
    }
  }
  return parts;
}

bool begins_with_route(Names parts, std::string_view route) {
  const auto wanted = split(route, '/');
  return parts.size() >= wanted.size() &&
         std::ranges::equal(wanted, parts.first(wanted.size()),
                            [](auto want, const auto& part) { return want == "*" || want == part; });
}

void add_ref_effects(Effects& effects, std::string_view ref, RefUpdate::Kind kind, Names main_branches) {
  if (ref.starts_with("refs/")) ref.remove_prefix(5);
  effects.insert(pushes);
  if (ref.starts_with("tags/")) return void(effects.insert(makes_release));
  if (ref.starts_with("heads/")) ref.remove_prefix(6);
  if (ref.empty() || equal_ignoring_case(ref, "HEAD") || contains_ignoring_case(main_branches, ref))
    effects.insert(changes_main);
  if (kind == RefUpdate::Kind::remove) effects.insert(deletes_branch);
  if (kind == RefUpdate::Kind::replace) effects.insert(forces_push);
}

WireStep push_step(std::string_view body, std::string detail, Names main_branches,
                   std::span<const RefUpdate> advancing) {
  auto updates = read_push(body);
  if (!updates) return {any_push(), detail + "\n(its refs cannot be read)"};
  WireStep step{.detail = std::move(detail)};
  std::size_t count = 0;
  for (RefUpdate& update : *updates) {
    if (std::ranges::count(advancing, update) > 0) update.kind = RefUpdate::Kind::advance;
    const auto& [kind, ref, from, to, bases] = update;
    add_ref_effects(step.effects, ref, kind, main_branches);
    constexpr std::array forms{"\n{0}: new, at {2}", "\n{0}: deleted, from {1}", "\n{0}: {1} -> {2}",
                               "\n{0}: {1} -> {2}, which may drop commits"};
    if (++count <= most_refs_shown)
      step.detail += fmt::format(fmt::runtime(forms.at(static_cast<std::size_t>(kind))), excerpt(ref, 200),
                                 head(from, 12), head(to, 12));
  }
  if (count > most_refs_shown) step.detail += fmt::format("\nand {} more", count - most_refs_shown);
  return step;
}

/// The fields that are given an `input`, as every mutation of GitHub's and GitLab's is.
std::vector<std::string_view> mutations_in(std::string_view query) {
  const auto is_name = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_'; };
  std::vector<std::string_view> tokens;
  std::vector<std::string_view> mutations;
  for (std::size_t at = 0, end = 0; at < query.size(); at = end) {
    end = at + 1;
    if (query[at] == '#') {
      end = query.find_first_of("\r\n", at);
    } else if (query[at] == '"') {
      const std::string_view quote = query.substr(at).starts_with(R"(""")") ? R"(""")" : "\"";
      const std::string escape = "\\" + std::string(quote.size() == 1 ? "" : quote);
      for (end = at + quote.size(); end < query.size() && !query.substr(end).starts_with(quote);)
        end += query.substr(end).starts_with(escape) ? quote.size() + 1 : 1;
      end += quote.size();
    } else if (is_name(query[at]) || query[at] == '(' || query[at] == '$') {
      while (is_name(query[at]) && end < query.size() && is_name(query[end])) ++end;
      tokens.push_back(query.substr(at, end - at));
      if (tokens.size() > 2 && tokens.back() == "input" && tokens.end()[-2] == "(")
        mutations.push_back(tokens.end()[-3]);
    }
  }
  return mutations;
}

Effects graphql_effects(const Json& body) {
  if (!member(body, "query").is_string()) return {changes_account};
  Effects effects;
  for (const std::string_view name : mutations_in(text_at(body, "query"))) {
    if (is_one_of(name,
                  "mergePullRequest enablePullRequestAutoMerge enqueuePullRequest mergeBranch createCommitOnBranch "
                  "mergeRequestAccept")) {
      effects.insert(changes_main);
    } else if (is_one_of(name, "createPullRequest revertPullRequest")) {
      effects.insert(opens_pull_request);
    } else if (name == "deleteRef") {
      effects.insert(deletes_branch);
    } else if (is_one_of(name, "createRef updateRef updateRefs")) {
      effects.merge(any_push());
    } else if (!is_one_of(name, everyday_mutations)) {
      effects.insert(changes_account);
    }
  }
  return effects;
}

Effects api_effects(const net::RelayedRequest& request, Names parts, const Json& body, Names main_branches,
                    bool is_github) {
  using Kind = RefUpdate::Kind;
  const auto route =
      std::ranges::find_if(writing_routes, [&](const ApiRoute& one) { return begins_with_route(parts, one.path); });
  if (route != writing_routes.end()) return route->effect.empty() ? Effects{} : Effects{std::string(route->effect)};
  Effects effects;
  // GitHub takes arguments from the query too.
  const bool readable = !request.target.contains('?') && (body.is_object() || request.method == "DELETE");
  if (begins_with_route(parts, "repos/*/*/git/refs")) {
    if (!readable) return any_push();
    const bool forced = !member(body, "force").is_null() && member(body, "force") != false;
    const Kind kind = request.method == "DELETE" ? Kind::remove : forced ? Kind::replace : Kind::advance;
    add_ref_effects(effects, parts.size() > 5 ? join(parts.subspan(5), "/") : text_at(body, "ref"), kind,
                    main_branches);
  } else if (begins_with_route(parts, "repos/*/*/contents")) {
    add_ref_effects(effects, readable ? text_at(body, "branch") : "", Kind::advance, main_branches);
  } else if (is_github && !parts.empty() && is_one_of(parts.front(), github_resources)) {
    effects.insert(changes_account);
  } else if (request.method == "DELETE" && (begins_with_route(parts, "repos/*/*/branches") ||
                                            begins_with_route(parts, "projects/*/repository/branches"))) {
    effects.insert(deletes_branch);
  }
  return effects;
}

/// npm's, PyPI's, and a container image's.
bool publishes_package(const net::RelayedRequest& request, Names parts) {
  const std::string_view start = head(request.body, 4096);
  return (request.method == "PUT" && start.contains("\"dist-tags\"")) ||
         is_one_of(net::header(request.headers, "npm-command"), "publish unpublish") ||
         (start.contains("name=\":action\"") && start.contains("file_upload")) ||
         (parts.size() > 3 && parts.front() == "v2" && parts.end()[-2] == "manifests");
}

}  // namespace

WireStep step_of(const net::RelayedRequest& request, Names main_branches, bool is_github,
                 std::span<const RefUpdate> advancing) {
  if (is_one_of(request.method, "GET HEAD OPTIONS") && net::header(request.headers, "X-HTTP-Method-Override").empty())
    return {};
  const std::vector<std::string> all = path_parts(request.target);
  const std::string place = request.to.name() + excerpt(request.target, 300);
  const std::string_view body =
      net::header(request.headers, "Content-Encoding").empty() ? std::string_view(request.body) : "";
  if (!all.empty() && all.back() == "git-receive-pack")
    return push_step(body, "git push " + place.substr(0, place.rfind('/')), main_branches, advancing);

  Names parts = all;
  if (begins_with_route(parts, "api/*")) parts = parts.subspan(parts[1] == "graphql" ? 1 : 2);
  Json json = parse_json_or_null(body);
  if (json.is_object()) json.erase("_attachments");  // npm's tarball would fill the card.
  WireStep step{.detail = fmt::format("{} {}", request.method, place)};
  if (json.is_object()) step.detail += "\n" + excerpt(to_text(json), body_on_card);
  if (begins_with_route(parts, "graphql")) {
    step.effects = graphql_effects(request.target.contains('?') ? Json() : json);
  } else if (!all.empty() && all.back() != "git-upload-pack") {
    step.effects = api_effects(request, parts, json, main_branches, is_github);
  }
  if (!is_github) step.effects.erase(changes_account);
  if (publishes_package(request, all)) step.effects.insert(makes_release);
  return step;
}

}  // namespace crewd::workbench
