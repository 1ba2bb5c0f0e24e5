// What servers report about their models, and what errors reveal.
#include "crewd/model/facts.hpp"

#include "../gateway/core.hpp"

namespace crewd::app {

void wire_models(Core& core) {
  core.models.facts = &core.make<model::Facts>(core.scope, core.clock, *core.http, core.writer);
}

}  // namespace crewd::app
