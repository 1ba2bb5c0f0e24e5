#include <re2/re2.h>

#include "crewd/config/snapshot.hpp"

namespace crewd::config {

struct Pattern::Compiled {
  Compiled(std::string_view expression, const RE2::Options& options) : regex(std::string(expression), options) {}
  RE2 regex;
};

Result<Pattern> Pattern::compile(std::string_view expression) {
  RE2::Options options;
  options.set_case_sensitive(false);
  options.set_never_capture(true);
  options.set_log_errors(false);
  options.set_max_mem(1 << 20);
  Pattern pattern;
  pattern.compiled_ = std::make_shared<const Compiled>(expression, options);
  if (!pattern.compiled_->regex.ok()) return fail("{}", pattern.compiled_->regex.error());
  return pattern;
}

bool Pattern::matches(std::string_view text) const {
  return compiled_ && RE2::PartialMatch({text.data(), text.size()}, compiled_->regex);
}

std::size_t Pattern::bytes() const {
  constexpr std::size_t for_matching = std::size_t{16} << 10;
  constexpr std::size_t per_instruction = 16;
  return compiled_ ? for_matching + per_instruction * static_cast<std::size_t>(compiled_->regex.ProgramSize()) : 0;
}

}  // namespace crewd::config
