// Credentials: written out, `"$NAME"`, or a reference `{source, provider, id}` to a variable, a file or a program.
#pragma once

#include <filesystem>
#include <map>
#include <string>

#include <nlohmann/json.hpp>

#include "crewd/config/paths.hpp"
#include "crewd/config/setting.hpp"

#include "../files/inputs.hpp"

namespace crewd::config {

class SecretRefs {
 public:
  SecretRefs(const Setting& section, const Paths& paths, const Environment& environment, Inputs& inputs)
      : section_(section), paths_(paths), environment_(environment), inputs_(inputs) {}

  /// A failure is also warned about. Every value is passed to remember_secret().
  Result<std::string> read(const Setting& credential);
  /// The same for a setting that names a file with nothing else in it.
  Result<std::string> read_file(const Setting& path);
  /// The value behind a reference. Each is fetched once for a load.
  Result<std::string> resolve(const Json& reference);

 private:
  Result<std::string> fetch(const std::string& source, std::string provider_name, const std::string& id);
  Result<std::string> from_variable(const std::string& name) const;
  Result<std::string> from_file(const Setting& provider, const std::string& pointer);
  Result<std::string> from_program(const Setting& provider, const std::string& id);

  Setting section_;
  const Paths& paths_;
  const Environment& environment_;
  Inputs& inputs_;
  std::map<std::string, Result<std::string>> fetched_;
  /// One file may hold the secrets of every account.
  std::map<std::filesystem::path, Json> documents_;
  /// A program that hangs is waited for once, and not once for each secret.
  std::map<std::string, Error> hung_programs_;
};

}  // namespace crewd::config
