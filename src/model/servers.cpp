#include "servers.hpp"

#include <algorithm>

#include <nlohmann/json.hpp>

#include "crewd/base/text.hpp"
#include "crewd/config/web_tools.hpp"
#include "crewd/model/facts.hpp"
#include "crewd/net/url.hpp"

#include "body.hpp"

namespace crewd::model {
namespace {

constexpr Duration report_timeout = 5s;
/// OpenRouter's list is about 1 MB.
constexpr std::size_t max_report_bytes = std::size_t{8} << 20;
/// Parsing more than this would hold up the event loop.
constexpr std::size_t brief_report_bytes = std::size_t{64} << 10;

std::optional<std::int64_t> plausible_tokens(std::int64_t tokens) {
  return tokens >= 256 && tokens <= 1'000'000'000 ? std::optional(tokens) : std::nullopt;
}

std::optional<std::int64_t> reported_tokens(const Json& object, std::initializer_list<std::string_view> keys) {
  for (const std::string_view key : keys) {
    if (const auto tokens = plausible_tokens(integer_at(object, key))) return tokens;
  }
  return std::nullopt;
}

/// Empty when there is no such list.
std::optional<bool> is_listed(const Json& object, std::string_view key, std::string_view item) {
  if (!member(object, key).is_array()) return std::nullopt;
  return contains_ignoring_case(texts_at(object, key), item);
}

/// OpenRouter writes dollars per token as text, and "-1" for a router, whose price depends on its choice.
std::optional<config::Prices> reported_prices(const Json& pricing) {
  const auto price = [&](std::string_view key) -> std::optional<double> {
    const Json number = parse_json_or_null(text_at(pricing, key));
    if (!number.is_number() || number.get<double>() < 0 || number.get<double>() > 1) return std::nullopt;
    return number.get<double>() * 1e6;
  };
  const auto input = price("prompt");
  const auto output = price("completion");
  if (!input || !output) return std::nullopt;
  return config::Prices{*input, *output, price("input_cache_read").value_or(*input),
                        price("input_cache_write").value_or(*input)};
}

/// llama.cpp answers to any name when it has only one model.
const Json& listed_model(const Json& list, const std::string& id) {
  const std::vector<Json>& models = array_at(list, "data");
  const auto named = std::ranges::find_if(models, [&](const Json& entry) {
    return equal_ignoring_case(text_at(entry, "id"), id) || equal_ignoring_case(text_at(entry, "id"), id + ":latest");
  });
  if (named != models.end()) return *named;
  static const Json none;
  return models.size() == 1 && text_at(models.front(), "owned_by") == "llamacpp" ? models.front() : none;
}

/// An entry of GET /v1/models, to which each kind of server adds fields of its own.
ServerReport read_listed_model(const Json& entry) {
  const Json& architecture = member(entry, "architecture");
  const Json& top = member(entry, "top_provider");
  ServerReport report{.context_tokens = reported_tokens(top, {"context_length"}),
                      .max_tokens = reported_tokens(top, {"max_completion_tokens"}),
                      .reasoning = is_listed(entry, "supported_parameters", "reasoning"),
                      .images = is_listed(architecture, "input_modalities", "image"),
                      .pdf = is_listed(architecture, "input_modalities", "file"),
                      .prices = reported_prices(member(entry, "pricing"))};
  if (!report.context_tokens) report.context_tokens = reported_tokens(entry, {"max_model_len", "context_length"});
  if (!report.context_tokens) report.context_tokens = reported_tokens(member(entry, "meta"), {"n_ctx"});
  // A router lists no parameters at all.
  if (!array_at(entry, "supported_parameters").empty())
    report.tools = is_listed(entry, "supported_parameters", "tools");
  return report;
}

/// The answer to Ollama's POST /api/show.
ServerReport read_ollama_model(const Json& shown) {
  const Json& info = member(shown, "model_info");
  ServerReport report{
      .trained_tokens = reported_tokens(info, {text_at(info, "general.architecture") + ".context_length"}),
      .reasoning = is_listed(shown, "capabilities", "thinking"),
      .images = is_listed(shown, "capabilities", "vision"),
      .tools = is_listed(shown, "capabilities", "tools"),
      .chats = is_listed(shown, "capabilities", "completion"),
      .forwarded = !text_at(shown, "remote_host").empty()};
  constexpr std::string_view parameter = "num_ctx ";
  for (const std::string_view line : lines(text_at(shown, "parameters"))) {
    if (!line.starts_with(parameter)) continue;
    report.context_tokens = plausible_tokens(to_integer(trim(line.substr(parameter.size()))).value_or(0));
  }
  return report;
}

/// The questions to one server about one model.
class ServerQuery {
 public:
  ServerQuery(net::Client& http, const config::Model& model)
      : http_(http),
        model_(model),
        root_(model.base_url.substr(0, model.base_url.size() - (model.base_url.ends_with("/v1") ? 3 : 0))) {}

  Task<ServerReport> run() {
    ServerReport report = model_.api == config::Api::ollama ? co_await ask_ollama() : co_await ask_compatible();
    report.settled = settled_;
    co_return report;
  }

 private:
  Task<ServerReport> ask_ollama() {
    const Json question{{"model", model_.id}};
    const Json shown = co_await fetch(root_ + "/api/show", to_text(question));
    // It may yet be pulled.
    if (shown.is_null() && !silent_) settled_ = false;
    ServerReport report = read_ollama_model(shown);
    const bool is_free = model_.prices && !report.forwarded;
    if (shown.is_object() && is_free) report.prices = config::Prices{};
    if (!report.context_tokens && report.trained_tokens) {
      report.context_tokens = std::min(*report.trained_tokens, config::usual_ollama_window);
    }
    co_return report;
  }

  Task<ServerReport> ask_compatible() {
    const Json list = co_await fetch(model_.base_url + "/models");
    const Json& entry = listed_model(list, model_.id);
    ServerReport report = read_listed_model(entry);
    const std::string& owner = text_at(entry, "owned_by");
    bool runs_it = owner == "vllm" || owner == "sglang" || (owner == "library" && !model_.id.ends_with("cloud"));
    if (owner == "llamacpp" || (!report.context_tokens && is_nearby(model_))) {
      runs_it = co_await ask_llama_cpp(report) || owner == "llamacpp" || runs_it;
    }
    if (!report.context_tokens && is_nearby(model_)) runs_it = co_await ask_lm_studio(report) || runs_it;
    // A relay on the same machine is not free, so the server must show that it runs the model itself.
    if (runs_it && is_nearby(model_)) report.prices = config::Prices{};
    co_return report;
  }

  /// True when it is that server.
  Task<bool> ask_llama_cpp(ServerReport& report) {
    const Json props = co_await fetch(root_ + "/props");
    // One request's share of the server's window.
    const auto window = reported_tokens(member(props, "default_generation_settings"), {"n_ctx"});
    if (!window) co_return false;
    report.context_tokens = window;
    if (const Json& inputs = member(props, "modalities"); inputs.is_object()) report.images = flag_at(inputs, "vision");
    co_return true;
  }

  /// A model that is not loaded has no window yet: it gets its own setting, which is often far below its maximum.
  Task<bool> ask_lm_studio(ServerReport& report) {
    const Json list = co_await fetch(root_ + "/api/v0/models");
    const Json& entry = listed_model(list, model_.id);
    if (!reported_tokens(entry, {"max_context_length"})) co_return false;
    report.context_tokens = reported_tokens(entry, {"loaded_context_length"});
    if (!report.context_tokens) {
      settled_ = false;
      report.context_tokens = reported_tokens(entry, {"max_context_length"});
    }
    report.images = text_at(entry, "type") == "vlm";
    co_return true;
  }

  /// Null when there is no such route. A server that did not answer one question is spared the rest.
  Task<Json> fetch(std::string url, std::string body = {}) {
    if (silent_) co_return Json();
    net::Request request{.method = body.empty() ? "GET" : "POST",
                         .url = std::move(url),
                         .body = std::move(body),
                         .timeout = report_timeout,
                         .max_body = max_report_bytes};
    for (const auto& [name, value] : model_.headers) request.headers.push_back({name, value});
    if (!model_.api_key.empty() && net::header(request.headers, "Authorization").empty()) {
      request.headers.push_back({"Authorization", "Bearer " + model_.api_key});
    }
    const auto response = co_await http_.send(std::move(request));
    silent_ = !response;
    // llama.cpp answers 503 while it loads its model.
    if (response ? response->status == 503
                 : !response.error().sent && response.error().kind != net::Failure::timed_out) {
      settled_ = false;
    }
    Json answer;
    if (!response || response->status != 200) co_return answer;
    const auto parse = [&] { answer = parse_json_or_null(response->body); };
    if (response->body.size() <= brief_report_bytes) {
      parse();
    } else {
      co_await offload(parse, Lane::brief);
    }
    co_return answer;
  }

  net::Client& http_;
  const config::Model& model_;
  std::string root_;
  bool silent_ = false;
  bool settled_ = true;
};

template <class Fact, class Value>
void take_reported(Fact& fact, config::FactSource& source, const std::optional<Value>& reported) {
  if (!reported || source > config::FactSource::server) return;
  fact = *reported;
  source = config::FactSource::server;
}

}  // namespace

bool is_nearby(const config::Model& model) {
  const std::string host = net::host_of(model.base_url);
  if (host.contains(':') || host.find_first_not_of("0123456789.") == std::string::npos) {
    const std::string address = replace_all(replace_all(host, "[", ""), "]", "");
    return !config::may_reach({}, address, address);
  }
  const std::string last_label = host.substr(host.rfind('.') + 1);
  return last_label == host || last_label == "localhost" || last_label == "local" || last_label == "lan" ||
         last_label == "internal" || host.ends_with(".ts.net");
}

bool is_worth_asking(const config::Model& model) {
  if (!model.unusable.empty() || model.engine) return false;
  if (model.api == config::Api::ollama) return true;
  if (model.api != config::Api::openai_completions && model.api != config::Api::openai_responses) return false;
  const Vendor vendor = vendor_of(model);
  return vendor == Vendor::openrouter || is_nearby(model) ||
         (vendor == Vendor::other && model.sources.context_tokens != config::FactSource::config);
}

Task<ServerReport> ask_server(net::Client& http, config::Model model) {
  if (!is_worth_asking(model)) co_return ServerReport{};
  ServerQuery query(http, model);
  co_return co_await query.run();
}

void apply_report(const ServerReport& report, config::Model& model) {
  config::FactSources& sources = model.sources;
  take_reported(model.context_tokens, sources.context_tokens, report.context_tokens);
  // Asked for more, Ollama would use this and cut the prompt without a word.
  if (report.trained_tokens && model.context_tokens > *report.trained_tokens) {
    model.context_tokens = *report.trained_tokens;
    sources.context_tokens = config::FactSource::server;
  }
  if (report.max_tokens) {
    take_reported(model.max_tokens, sources.max_tokens,
                  std::optional(std::min(*report.max_tokens, config::usual_max_tokens)));
  }
  take_reported(model.reasoning, sources.reasoning, report.reasoning);
  take_reported(model.images, sources.inputs, report.images);
  take_reported(model.pdf, sources.inputs, report.pdf);
  take_reported(model.compatibility.tools, sources.tools, report.tools);
  take_reported(model.prices, sources.prices, report.prices);
  if (report.forwarded && sources.prices == config::FactSource::assumed) model.prices.reset();
  if (model.prices == config::Prices{}) model.tiers.clear();
}

}  // namespace crewd::model
