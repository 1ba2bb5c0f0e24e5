// Which servers can say something about their models. All pure.
#pragma once

#include "crewd/config/model.hpp"

namespace crewd::model {

/// On this machine, or on a private network.
[[nodiscard]] bool is_nearby(const config::Model& model);
/// False for a vendor whose list of models holds nothing that the catalog lacks.
[[nodiscard]] bool is_worth_asking(const config::Model& model);

}  // namespace crewd::model
