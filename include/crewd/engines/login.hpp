// Whether a vendor's program can be used. The program is asked: crewd never reads its login.
#pragma once

#include <string>

#include "crewd/base/result.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/engine.hpp"

namespace crewd::engines {

enum class Login { signed_in, signed_out, not_installed };

/// The error says why the program gave no answer. It calls no model.
Task<Result<Login>> check_login(config::Engine engine);

/// What to do about a program that is signed out or not installed.
[[nodiscard]] std::string repair_for(const config::Engine& engine, Login login);

}  // namespace crewd::engines
