// What the gateway must be able to read: role files, documents and certificates.
#include "crewd/net/certificates.hpp"
#include "crewd/review/role_links.hpp"
#include "crewd/setup/doctor.hpp"
#include "crewd/tools/documents.hpp"

namespace crewd::setup {
namespace {

Findings check_role_files_with(const config::Snapshot& config, const agent::LinkCheck& links) {
  Findings findings;
  for (const config::Agent& each : config.agents) {
    const auto files = agent::read_role_files(each, config.turns, agent::RoleScope::whole, links);
    if (!files) {
      findings.push_back({Finding::Level::error, files.error().message, "Put that right; no restart is needed."});
      continue;
    }
    for (const auto& [file, message] : files->warnings)
      findings.push_back({Finding::Level::warning, message, fmt::format("See {}.", (each.workspace / file).string())});
  }
  return findings;
}

}  // namespace

Findings check_role_files(const config::Snapshot& config, std::span<const store::Schema> schemas) {
  try {
    const auto db = store::Database::open_to_read(config.paths.database(), schemas);
    if (db) return check_role_files_with(config, review::role_link_check(**db));
  } catch (const store::Failure&) {  // NOLINT(*-empty-catch): check_database() reports it.
  }
  return check_role_files_with(config, [](const fs::path&, const fs::path&) { return Result<>(); });
}

Findings check_document_readers(const config::Snapshot& config) {
  const Result<> installed = tools::check_pdf_reader(config);
  if (installed) return {};
  return {{Finding::Level::warning, "The text of PDFs cannot be read.", installed.error().message}};
}

Findings check_certificates(const config::Snapshot& config) {
  Findings findings;
  const auto variable = [&](const std::string& name) {
    const auto found = config.environment.find(name);
    return found == config.environment.end() ? std::string() : found->second;
  };
  for (std::string& problem : net::certificate_problems(variable)) {
    findings.push_back({Finding::Level::warning, std::move(problem), "Correct the variable, or unset it."});
  }
  return findings;
}

}  // namespace crewd::setup
