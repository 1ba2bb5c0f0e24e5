#include "secret_refs.hpp"

#include <algorithm>
#include <utility>

#include "crewd/base/secrets.hpp"
#include "crewd/base/text.hpp"

#include "helper.hpp"
#include "sensitive.hpp"

namespace crewd::config {
namespace {

constexpr std::size_t longest_secret_id = 512;

/// Empty unless the pointer leads to text.
std::string text_at_pointer(const Json& document, const std::string& pointer) {
  try {
    return document.at(Json::json_pointer(pointer)).get<std::string>();
  } catch (const Json::exception&) {
    return {};
  }
}

Result<Helper> describe_helper(const Setting& provider, const Environment& environment) {
  Helper helper{.arguments = provider["args"].texts()};
  const fs::path command = provider["command"].text().value_or("");
  if (const auto timeout = provider["timeoutMs"].integer(1, 120'000)) helper.timeout = Duration(*timeout);
  for (const std::string& name : provider["passEnv"].texts()) {
    if (environment.contains(name)) helper.environment.push_back(name + "=" + environment.at(name));
  }
  for (const Setting& entry : provider["env"].members()) {
    helper.environment.push_back(entry.key() + "=" + entry.text().value_or(""));
  }
  const Setting trusted = provider.guard("trustedDirs");
  const auto holds_command = [&](const std::string& folder) {
    return command.lexically_normal().string().starts_with((fs::path(folder) / "").string());
  };
  const bool links_allowed = provider["allowSymlinkCommand"].flag().value_or(false);
  std::error_code ignored;
  if (!command.is_absolute()) return fail("its provider's command must be an absolute path");
  if (!links_allowed && fs::is_symlink(command, ignored)) {
    return fail("{} is a link; name the program itself, or set allowSymlinkCommand", command.string());
  }
  if (trusted && std::ranges::none_of(trusted.texts(), holds_command)) {
    return fail("{} is not in its provider's trustedDirs", command.string());
  }
  helper.arguments.insert(helper.arguments.begin(), command.string());
  return helper;
}

}  // namespace

Result<std::string> SecretRefs::read(const Setting& credential) {
  credential.expect("a secret");
  Json reference;
  if (credential.is(Node::Kind::object)) {
    reference = to_json(credential.node());
  } else {
    Result<std::string> text = credential.filled_in();
    if (!text) return text;
    if (credential.node().from_variable || variable_named_by(*text).empty()) {
      remember_secret(*text);
      return text;
    }
    reference = {{"source", "env"}, {"id", variable_named_by(*text)}};
  }
  Result<std::string> value = resolve(reference);
  return value ? value : credential.refuse(fmt::format("cannot be resolved: {}.", value.error().message));
}

Result<std::string> SecretRefs::resolve(const Json& reference) {
  const std::string key = to_text(reference);
  if (const auto known = fetched_.find(key); known != fetched_.end()) return known->second;
  Result<std::string> value =
      fetch(text_at(reference, "source"), text_at(reference, "provider"), text_at(reference, "id"));
  if (value) value = std::string(trim(*value));
  if (value && value->empty()) value = fail("its provider has no text for \"{}\"", text_at(reference, "id"));
  if (value) remember_secret(*value);
  return fetched_.emplace(key, std::move(value)).first->second;
}

Result<std::string> SecretRefs::fetch(const std::string& source, std::string provider_name, const std::string& id) {
  if (source == "store") return fail("crewd cannot read OpenClaw's secret store; use the source env, file or exec");
  if ((source != "env" && source != "file" && source != "exec") || id.empty() || id.size() > longest_secret_id) {
    return fail("a reference needs an id, and the source env, file or exec");
  }
  if (provider_name.empty()) provider_name = "default";
  const std::vector<Setting> providers = section_["providers"].members();
  const auto found = std::ranges::find(providers, provider_name, &Setting::key);
  if (found == providers.end() || (*found)["source"].text() != source) {
    if (source == "env" && provider_name == "default") return from_variable(id);
    return fail("secrets.providers has no \"{}\" with the source {}", provider_name, source);
  }
  if (source == "file") return from_file(*found, id);
  if (source == "exec") return from_program(*found, id);
  const Setting allowlist = found->guard("allowlist");
  if (allowlist && !contains_ignoring_case(allowlist.texts(), id)) {
    return fail("{} is not in secrets.providers.{}.allowlist", id, provider_name);
  }
  return from_variable(id);
}

Result<std::string> SecretRefs::from_variable(const std::string& name) const {
  std::string value = variable(environment_, name);
  if (value.empty()) return fail("{} is not set; set it in the environment or in the state folder's .env", name);
  return value;
}

Result<std::string> SecretRefs::read_file(const Setting& path) {
  CREWD_TRY(const auto& written, path.filled_in());
  const Inputs::Content bytes = inputs_.side_file(resolve_path(written, paths_.home, paths_.config.parent_path()));
  if (bytes && !*bytes) return path.refuse("names a file that does not exist.");
  const Result<std::string> text = bytes ? as_text(**bytes) : std::unexpected(bytes.error());
  if (!text) return path.refuse("cannot be read: " + text.error().message);
  if (trim(*text).empty()) return path.refuse("names an empty file. Put the token in it.");
  remember_secret(trim(*text));
  return std::string(trim(*text));
}

Result<std::string> SecretRefs::from_file(const Setting& provider, const std::string& pointer) {
  const bool whole = provider["mode"].choice<bool>({{"json", false}, {"singlevalue", true}}).value_or(false);
  const std::optional<std::string> written = provider["path"].text();
  if (!written) return fail("its provider has no path");
  const fs::path path = resolve_path(*written, paths_.home, paths_.config.parent_path());
  const Inputs::Content bytes = inputs_.side_file(path);
  if (!bytes) return std::unexpected(bytes.error());
  if (!*bytes) return fail("{} does not exist", path.string());
  if (whole || !documents_.contains(path)) {
    provider.charge((*bytes)->size());
    Result<std::string> text = as_text(**bytes);
    if (!text || whole) return text;
    // The parser's own message would quote the file.
    documents_[path] = parse_json_or_null(*text);
  }
  const Json& document = documents_.at(path);
  if (document.is_null()) return fail("{} is not JSON; for a bare value set mode to singleValue", path.string());
  if (!pointer.starts_with('/')) return fail("its id must be a JSON pointer, such as /chat/botToken");
  return text_at_pointer(document, pointer);
}

Result<std::string> SecretRefs::from_program(const Setting& provider, const std::string& id) {
  const bool json_only = provider["jsonOnly"].flag().value_or(true);
  CREWD_TRY(const auto& helper, describe_helper(provider, environment_));
  if (hung_programs_.contains(provider.key())) return std::unexpected(hung_programs_.at(provider.key()));
  const Json request = {{"protocolVersion", 1}, {"provider", head(provider.key(), 64)}, {"ids", Json::array({id})}};
  const auto started = std::chrono::steady_clock::now();
  Result<std::string> output = run_helper(helper, to_text(request));
  if (!output) {
    if (std::chrono::steady_clock::now() - started >= helper.timeout) hung_programs_[provider.key()] = output.error();
    return output;
  }
  const Json answer = parse_json_or_null(*output);
  if (answer.is_object()) return text_at(member(answer, "values"), id);
  if (json_only) return fail("{} did not print a JSON object", helper.arguments.front());
  return output;
}

}  // namespace crewd::config
