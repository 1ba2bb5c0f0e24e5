// The log: stderr, and a rotated file once one is set. Known secrets are masked. Safe on any thread.
#pragma once

#include <filesystem>

#include <fmt/format.h>

#include "crewd/base/result.hpp"

namespace crewd::log {

enum class Level { debug, info, warn, error, off };

void set_level(Level level);
/// Only lines of this level and above go to stderr.
void set_stderr_level(Level level);
Result<> open_file(const std::filesystem::path& path);

void write(Level level, fmt::string_view format, fmt::format_args args);

template <class... Args>
void debug(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::debug, format, fmt::make_format_args(args...));
}
template <class... Args>
void info(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::info, format, fmt::make_format_args(args...));
}
template <class... Args>
void warn(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::warn, format, fmt::make_format_args(args...));
}
template <class... Args>
void error(fmt::format_string<Args...> format, Args&&... args) {
  write(Level::error, format, fmt::make_format_args(args...));
}

}  // namespace crewd::log
