// Scaling pictures down. Anyone can send one, so it is decoded as documents are: by a program of its own, in a sandbox.
#pragma once

#include <string>
#include <string_view>

#include "crewd/base/task.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::tools {

/// An upright JPEG within imageMaxDimensionPx. Empty for what is no JPEG, PNG or WebP, is small enough already, or
/// cannot be scaled, which is logged. Use from the event loop only.
Task<std::string> scaled_picture(const config::Snapshot& config, std::string_view bytes);

/// With this and the longest side as its arguments, crewd is the program that scales.
inline constexpr std::string_view picture_scaler_argument = "--scale-picture";
/// Its main function: a picture on standard input, and a JPEG on standard output.
int run_picture_scaler(std::string_view longest_side);

}  // namespace crewd::tools
