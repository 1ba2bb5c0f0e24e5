// What no workspace takes in, even one that is, or holds, the state folder or the home folder.
#pragma once

#include <array>

namespace crewd::permissions {

inline constexpr std::array private_in_state{"crewd",   "logs",  "agents",      "credentials", "identity",
                                             "devices", "state", "service-env", "work-folders"};
inline constexpr std::array private_in_home{".ssh",    ".gnupg",     ".aws",          ".kube",
                                            ".docker", ".config/gh", ".config/gcloud"};
inline constexpr std::array private_files_in_home{".netrc", ".npmrc", ".pypirc", ".git-credentials",
                                                  ".cargo/credentials.toml"};

}  // namespace crewd::permissions
