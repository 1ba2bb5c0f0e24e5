// What one load has to say. A setting that several accounts inherit is reported once.
#pragma once

#include <cstddef>
#include <string>
#include <unordered_set>
#include <vector>

#include "crewd/config/source.hpp"

namespace crewd::config {

class Report {
 public:
  static constexpr std::size_t max_warnings = 1000;

  /// A message continues the sentence that the key's path begins.
  void warn(Source source, std::string message);
  void error(Source source, std::string message);

  /// By file and line.
  [[nodiscard]] std::vector<Diagnostic> warnings() const;
  [[nodiscard]] const std::vector<Diagnostic>& errors() const { return errors_; }

 private:
  std::vector<Diagnostic> warnings_;
  std::vector<Diagnostic> errors_;
  std::unordered_set<std::string> said_;
};

}  // namespace crewd::config
