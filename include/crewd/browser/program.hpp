// Finding Chromium, and the command line that starts it.
#pragma once

#include <string>
#include <vector>

#include "crewd/base/files.hpp"
#include "crewd/base/task.hpp"
#include "crewd/config/snapshot.hpp"

namespace crewd::browser {

/// The browser that a sandbox on this machine would find; empty for none.
[[nodiscard]] fs::path find_browser(const config::Snapshot& config);

/// A shell script that runs the browser with DevTools on its standard input and output. After the last message it
/// prints what the browser had to say.
[[nodiscard]] std::string launch_script();

enum class Window { none, shown };
/// That script's $0, $1 and so on.
[[nodiscard]] std::vector<std::string> launch_arguments(const config::Snapshot& config, Window window);

/// Starts it in a sandbox, and has a page run a script. Use from the event loop only.
Task<Result<>> try_browser(const config::Snapshot& config);

/// Why it did not start, from the script's last words, with the repair where one is known.
[[nodiscard]] std::string why_not_started(std::string_view last_words);

}  // namespace crewd::browser
