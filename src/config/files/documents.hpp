// openclaw.json and crewd.json as trees that are ready to be read: included, expanded and in the current spelling.
#pragma once

#include <optional>

#include "crewd/config/node.hpp"
#include "crewd/config/paths.hpp"
#include "crewd/config/report.hpp"

#include "inputs.hpp"

namespace crewd::config {

struct Documents {
  Environment environment;  ///< With its gaps filled.
  Node openclaw;
  Node crewd;  ///< Null when there is no such file.
};

enum class Spelling { current, as_written };

/// Empty after reporting an error.
[[nodiscard]] std::optional<Documents> read_documents(const Paths& paths, Environment environment, Inputs& inputs,
                                                      Report& report, Spelling spelling = Spelling::current);

struct Loaded;

/// As load(), with the documents taken from `texts` and not from the disk.
[[nodiscard]] Loaded load_texts(const Paths& paths, const Environment& environment, TextByPath texts);

/// A file and everything that it names in `$include`, as one object with paths assigned.
/// Empty after reporting an error, which a missing file is too.
[[nodiscard]] std::optional<Node> read_with_includes(const fs::path& path, const Paths& paths,
                                                     const Environment& environment, Inputs& inputs, Report& report);

}  // namespace crewd::config
