#include "crewd/config/report.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

#include <fmt/format.h>

#include "crewd/base/secrets.hpp"

namespace crewd::config {

std::string describe(const Source& source) {
  if (source.line == 0) return source.path.empty() ? source.file : source.path + " (default)";
  if (source.path.empty()) return fmt::format("{}:{}", source.file, source.line);
  return fmt::format("{}:{}: {}", source.file, source.line, source.path);
}

std::string describe(const Diagnostic& diagnostic) {
  const std::string place = describe(diagnostic.source);
  if (place.empty()) return diagnostic.message;
  return place + (diagnostic.source.path.empty() ? ": " : " ") + diagnostic.message;
}

void Report::warn(Source source, std::string message) {
  Diagnostic warning{std::move(source), std::move(message)};
  if (!said_.insert(describe(warning)).second || warnings_.size() == max_warnings) return;
  warning.message = mask_secrets(std::move(warning.message));
  warnings_.push_back(std::move(warning));
}

void Report::error(Source source, std::string message) {
  errors_.push_back({std::move(source), mask_secrets(std::move(message))});
}

std::vector<Diagnostic> Report::warnings() const {
  std::vector<Diagnostic> sorted = warnings_;
  std::ranges::sort(sorted, {}, [](const Diagnostic& one) {
    return std::tie(one.source.file, one.source.line, one.source.path, one.message);
  });
  if (said_.size() > sorted.size()) {
    sorted.push_back({.message = fmt::format("{} more warnings are not shown.", said_.size() - sorted.size())});
  }
  return sorted;
}

}  // namespace crewd::config
