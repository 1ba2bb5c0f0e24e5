// Reading an OpenMOSS installation. Nothing in it is written.
#pragma once

#include "crewd/base/files.hpp"
#include "crewd/board/arrivals.hpp"

namespace crewd::importer::moss {

struct Installation {
  fs::path folder;
  fs::path database;
  // From its config.yaml, as written there; empty when unknown.
  std::string project;
  std::string workspace;
  bool open_to_registration = false;
};

struct Prompt {
  std::string id;  ///< The name of the specialisation that it becomes.
  std::string content;
};

/// What is left out or changed on the way, as sentences.
using Warnings = std::vector<std::string>;

/// `given` is its folder, or its database.
[[nodiscard]] Result<Installation> find_installation(const fs::path& given);
[[nodiscard]] std::vector<Prompt> read_prompts(const Installation& from, Warnings& warnings);
/// As of one moment, and made to fit the board's rules.
[[nodiscard]] Result<board::Arrivals> read_records(const Installation& from, Warnings& warnings);

/// Mends the states that OpenMOSS allows and the board does not, and tells the rounds of recurring tasks apart.
void fit_to_board(board::Arrivals& records, Warnings& warnings);
/// Gives tasks and sub-tasks the folders that agents have made for them under `tasks`.
void find_folders(board::Arrivals& records, const fs::path& tasks);

}  // namespace crewd::importer::moss
