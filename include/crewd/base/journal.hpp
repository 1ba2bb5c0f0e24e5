// systemd's journal, which takes a line's priority from a prefix such as "<4>" (sd-daemon(3)).
#pragma once

namespace crewd {

[[nodiscard]] bool stderr_is_journal();

}  // namespace crewd
