#include "run.hpp"

#include <cstdio>

#include "crewd/app/platforms.hpp"
#include "crewd/app/process.hpp"
#include "crewd/base/async.hpp"
#include "crewd/base/journal.hpp"
#include "crewd/base/text.hpp"
#include "crewd/terminal/output.hpp"

#include "parser.hpp"

namespace crewd::cli {
namespace {

Outcome run_verb(const Verb& verb, const Call& call) {
  try {
    if (const auto* plain = std::get_if<Verb::Plain>(&verb.run)) return (*plain)(call);
    std::optional<Outcome> outcome;
    run_loop(store_in(outcome, std::get<Verb::Waiting>(verb.run)(call)));
    return std::move(outcome).value();
  } catch (const std::exception& exception) {
    return fail("{}", exception.what());
  }
}

Outcome run_words(const std::vector<std::string>& words, const std::string& version) {
  const Verbs verbs = all_verbs();
  auto parsed = parse(verbs, spell_out(verbs, words), version);
  if (!parsed && parsed.error().is_mistake) {
    print_aside(parsed.error().text);
    return exit_with(Exit::Code::usage);
  }
  if (!parsed) {
    print(parsed.error().text);
    return {};
  }
  Call call{std::move(parsed->arguments), config::process_environment()};
  call.paths = config::Paths::from(call.environment);
  return run_verb(verbs.at(parsed->verb), call);
}

}  // namespace

int run(const std::vector<std::string>& words, const std::string& version) {
  app::use_one_heap();
  app::register_platforms();
  Outcome outcome = run_words(words, version);
  if (outcome && std::ferror(stdout) != 0) outcome = fail("the output could not be written");
  if (outcome) return 0;
  if (const std::string& message = outcome.error().message; !message.empty()) {
    const std::string priority = stderr_is_journal() ? "<3>" : "";
    print_aside(fmt::format("{}crewd: {}\n", priority, replace_all(message, "\n", "\n" + priority)), Style::bad);
  }
  return static_cast<int>(outcome.error().code);
}

}  // namespace crewd::cli
