// The OAuth scopes that an app was granted. Each one that it lacks is named in the log once.
#pragma once

#include <functional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace crewd::slack {

struct MissingScope {
  std::string scope;
  std::string use;  ///< "hearing private channels"
  bool required = false;
};

class Scopes {
 public:
  explicit Scopes(std::string account) : account_(std::move(account)) {}

  /// Takes a response's x-oauth-scopes header.
  void learn(std::string_view header);
  /// Slack refused `method` for want of a scope. `needed` may be empty, or list several of which one would do.
  void refused(std::string_view method, std::string_view needed);
  /// True also while Slack has not said.
  [[nodiscard]] bool allow(std::string_view scope) const;
  /// Those that crewd uses and the app lacks.
  [[nodiscard]] std::vector<MissingScope> missing() const;

 private:
  std::string account_;
  std::string header_;
  std::set<std::string, std::less<>> granted_;
  std::set<std::string, std::less<>> reported_;
};

}  // namespace crewd::slack
