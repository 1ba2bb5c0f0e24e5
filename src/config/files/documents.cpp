#include "documents.hpp"

#include <utility>

#include "../secrets/login_shell.hpp"
#include "../secrets/sensitive.hpp"
#include "../variables.hpp"
#include "spellings.hpp"

namespace crewd::config {

std::optional<Documents> read_documents(const Paths& paths, Environment environment, Inputs& inputs, Report& report,
                                        Spelling spelling) {
  add_dotenv_files(environment, paths, inputs, report);
  std::optional<Node> openclaw = read_with_includes(paths.config, paths, environment, inputs, report);
  const Inputs::Content settings = inputs.document(paths.settings());
  std::optional<Node> crewd =
      settings && !*settings ? Node{} : read_with_includes(paths.settings(), paths, environment, inputs, report);
  if (!openclaw || !crewd) return std::nullopt;

  constexpr std::size_t max_expanded_bytes = std::size_t{16} << 20;
  std::size_t room = max_expanded_bytes;
  if (const Node* env = openclaw->find("env")) {
    if (const Node* declared = env->find("vars")) add_declared_variables(environment, *declared, room);
    add_declared_variables(environment, *env, room);
  }
  add_login_shell_variables(environment, *openclaw, report);
  remember_secrets_in(environment);
  for (Node* tree : {&*openclaw, &*crewd}) {
    expand_values(*tree, environment, room);
    remember_secrets_in(*tree);
  }
  if (room == 0) {
    report.error(openclaw->source(),
                 fmt::format("its ${{VARIABLES}} stand for {} MB of text or more. Use fewer or shorter ones.",
                             max_expanded_bytes >> 20));
    return std::nullopt;
  }
  if (spelling == Spelling::current) normalise(*openclaw, report);
  return Documents{std::move(environment), std::move(*openclaw), std::move(*crewd)};
}

}  // namespace crewd::config
