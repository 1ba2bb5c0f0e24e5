// Where the user's package managers fetch from. Their settings are read as they read them, since starting them would
// hold up the first command by a second, and a workbench's are set to match, so that mirrors work. A tool that has no
// mirror is asked for its default, once a command wants a host that is not known.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "crewd/base/environment.hpp"
#include "crewd/base/files.hpp"

namespace crewd::workbench {

struct Registries {
  /// A page of a mirror that shows where its files are, which may be another host.
  struct Signpost {
    std::string url;
    std::string mark;  ///< The address follows it.
  };

  /// A shell line that makes a tool print the URLs of its default registry. A signpost lies at `page` beneath each.
  struct Question {
    std::string line;
    const char* page = nullptr;
    const char* mark = "";
  };

  std::vector<std::string> hosts;
  std::vector<Signpost> signposts;
  std::vector<Question> questions;
  /// By host, where a mirror's URL names one.
  std::map<std::string, std::string> users;
  /// Files of certificates that these tools are told to trust.
  std::vector<std::string> authorities;
  /// The same settings for a workbench, without any credential.
  Environment variables;
  std::string npm_settings;
  std::string cargo_settings;
};

/// Blocks.
[[nodiscard]] Registries read_registries(const fs::path& home, const Environment& environment);

/// Takes in the HTTPS URLs among what a question printed.
void add_answer(Registries& registries, const Registries::Question& question, std::string_view answer);

/// The host entry for the first address after the mark; empty when there is none.
[[nodiscard]] std::string host_on_signpost(std::string_view page, std::string_view mark);

}  // namespace crewd::workbench
