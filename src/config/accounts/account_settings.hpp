// The parts of one account that do not depend on other accounts.
#pragma once

#include "crewd/config/layers.hpp"

namespace crewd::config {

/// Who may talk to it, outside the channels map, and who owns it.
void read_access(const Layers& layers, Account& account);
/// What it sees of earlier messages, and how it replies.
void read_manners(const Layers& layers, Account& account);

}  // namespace crewd::config
