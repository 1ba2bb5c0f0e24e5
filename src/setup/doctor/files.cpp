// What the gateway must be able to read: documents and certificates.
#include "crewd/net/certificates.hpp"
#include "crewd/setup/doctor.hpp"
#include "crewd/tools/documents.hpp"

namespace crewd::setup {

Findings check_document_readers(const config::Snapshot& config) {
  const Result<> installed = tools::check_pdf_reader(config);
  if (installed) return {};
  return {{Finding::Level::warning, "The text of PDFs cannot be read.", installed.error().message}};
}

Findings check_certificates(const config::Snapshot& config) {
  Findings findings;
  const auto variable = [&](const std::string& name) { return config::variable(config.environment, name); };
  for (std::string& problem : net::certificate_problems(variable)) {
    findings.push_back({Finding::Level::warning, std::move(problem), "Correct the variable, or unset it."});
  }
  return findings;
}

}  // namespace crewd::setup
