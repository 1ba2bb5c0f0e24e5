#include "crewd/model/services.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include <nlohmann/json.hpp>

#include "crewd/base/async.hpp"
#include "crewd/base/log.hpp"
#include "crewd/base/text.hpp"
#include "crewd/model/usage.hpp"
#include "crewd/net/base64.hpp"
#include "crewd/net/multipart.hpp"
#include "crewd/phrases/senses.hpp"

#include "body.hpp"

namespace crewd::model {
namespace {

constexpr std::size_t longest_service_answer = std::size_t{16} << 20;
constexpr std::size_t most_dimensions = 16'384;

std::unexpected<Fault> service_fault(const config::Model& model, Failure kind, std::string_view what) {
  return std::unexpected(Fault{kind, fmt::format("{} {}", model.ref(), what)});
}

std::unexpected<Fault> service_refusal(const config::Model& model, int status) {
  const auto said = [&](std::string_view advice) { return phrases::service_refuses(status, advice); };
  if (status == 401 || status == 403) return service_fault(model, Failure::auth, said(phrases::check_its_key()));
  if (status == 404) return service_fault(model, Failure::unusable, said(phrases::check_its_name()));
  if (status == 429) return service_fault(model, Failure::throttled, said(phrases::service_throttled()));
  return service_fault(model, status / 100 == 4 ? Failure::rejected : Failure::unavailable, said(""));
}

Task<Result<Json, Fault>> call_service(net::Client& http, const config::Model& model, net::Request request,
                                       Duration limit) {
  if (!model.unusable.empty()) co_return service_fault(model, Failure::unusable, "cannot be used. " + model.unusable);
  for (const auto& [name, value] : model.headers) {
    std::erase_if(request.headers, [&](const net::Header& ours) { return equal_ignoring_case(ours.name, name); });
    request.headers.push_back({name, value});
  }
  if (net::header(request.headers, "Content-Type").empty())
    request.headers.push_back({"Content-Type", "application/json"});
  request.timeout = request.idle_timeout = limit;
  request.max_body = longest_service_answer;
  const auto response = co_await http.send(std::move(request));
  if (!response)
    co_return service_fault(model, Failure::unavailable, phrases::service_silent() + response.error().message);
  if (response->status != 200) {
    log::warn("{} answered HTTP {}: {}", model.ref(), response->status, excerpt(response->body, 300));
    co_return service_refusal(model, response->status);
  }
  co_return co_await offload([&] { return parse_json_or_null(response->body); }, Lane::brief);
}

net::Request transcription_form(const config::Model& model, const Recording& recording) {
  net::Request request{.url = model.base_url + "/audio/transcriptions", .headers = bearer_header(model)};
  std::vector<net::FormPart> parts{{"model", model.id}};
  if (!recording.language.empty()) parts.push_back({"language", recording.language});
  parts.push_back({"file", recording.bytes, recording.file_name, recording.media_type});
  net::set_multipart(request, parts);
  return request;
}

/// Google's compatible endpoint has no transcriptions, and its own takes every format.
net::Request gemini_transcription(const config::Model& model, const Recording& recording) {
  const Json sound{{"mime_type", recording.media_type}, {"data", net::to_base64(recording.bytes)}};
  const Json parts = Json::array({Json{{"text", "Write down the words spoken in this recording, and nothing else."}},
                                  Json{{"inline_data", sound}}});
  return {
      .url = fmt::format("{}/models/{}:generateContent", model.base_url.substr(0, model.base_url.rfind('/')), model.id),
      .headers = {{"x-goog-api-key", model.api_key}},
      .body = to_text({{"contents", Json::array({Json{{"role", "user"}, {"parts", parts}}})}})};
}

/// An estimate, for a model that counts no tokens: OpenAI's price for Whisper, and the usual rate of a voice note.
double cost_by_time(const Json& answer, const Recording& recording) {
  constexpr double dollars_per_second = 0.0001;
  constexpr std::int64_t bytes_per_second = 4000;
  const std::int64_t guess = 1 + (std::ssize(recording.bytes) / bytes_per_second);
  return dollars_per_second * static_cast<double>(tokens_at(member(answer, "usage"), "seconds", guess));
}

/// Empty unless it is a list of finite numbers.
Vector vector_from(const Json& list) {
  Vector vector;
  if (!list.is_array() || list.size() > most_dimensions) return vector;
  for (const Json& number : list) {
    if (!number.is_number() || !(std::abs(number.get<double>()) < 1e15)) return {};
    vector.push_back(number.get<float>());
  }
  return vector;
}

}  // namespace

Task<Result<Served<std::string>, Fault>> transcribe(net::Client& http, const config::Model& model,
                                                    const Recording& recording, Duration limit) {
  const bool is_gemini = model.provider == "google" && model.base_url.ends_with("/openai");
  auto request =
      co_await offload([&] { return (is_gemini ? gemini_transcription : transcription_form)(model, recording); });
  CREWD_CO_TRY(const auto& answer, co_await call_service(http, model, std::move(request), limit));
  Served<std::string> served{text_at(answer, "text")};
  if (const auto& candidates = array_at(answer, "candidates"); !candidates.empty()) {
    for (const Json& part : array_at(member(candidates.front(), "content"), "parts"))
      served.value += text_at(part, "text");
    const Json& usage = member(answer, "usageMetadata");
    served.usage = {tokens_at(usage, "promptTokenCount"), tokens_at(usage, "candidatesTokenCount")};
  } else if (member(answer, "text").is_string()) {
    const Json& usage = member(answer, "usage");
    served.usage = {tokens_at(usage, "input_tokens", tokens_at(usage, "prompt_tokens")),
                    tokens_at(usage, "output_tokens", tokens_at(usage, "completion_tokens"))};
  } else {
    co_return service_fault(model, Failure::unavailable, phrases::no_transcript());
  }
  const bool is_by_time = served.usage.prompt() == 0 && model.prices != config::Prices{};
  served.cost = is_by_time ? cost_by_time(answer, recording) : cost_of(served.usage, model);
  co_return served;
}

Task<Result<Served<std::vector<Vector>>, Fault>> embed(net::Client& http, const config::Model& model,
                                                       std::span<const std::string> texts, Duration limit) {
  net::Request request{.url = model.base_url + (model.api == config::Api::ollama ? "/api/embed" : "/embeddings"),
                       .headers = bearer_header(model),
                       .body = to_text({{"model", model.id}, {"input", std::vector(texts.begin(), texts.end())}})};
  CREWD_CO_TRY(const auto& answer, co_await call_service(http, model, std::move(request), limit));
  Served<std::vector<Vector>> served;
  for (const Json& list : array_at(answer, "embeddings")) served.value.push_back(vector_from(list));
  // Google leaves out an index of 0, and some servers all of them.
  std::multimap<std::int64_t, Vector> indexed;
  for (const Json& item : array_at(answer, "data"))
    indexed.emplace(integer_at(item, "index"), vector_from(member(item, "embedding")));
  for (auto& [index, vector] : indexed) served.value.push_back(std::move(vector));
  if (served.value.size() != texts.size() || std::ranges::any_of(served.value, &Vector::empty))
    co_return service_fault(model, Failure::unusable, "sent no vectors. Check that it is an embedding model.");

  std::int64_t guess = 0;
  for (const std::string& text : texts) guess += (std::ssize(text) + 3) / 4;
  served.usage.input =
      tokens_at(member(answer, "usage"), "prompt_tokens", tokens_at(answer, "prompt_eval_count", guess));
  served.cost = cost_of(served.usage, model);
  co_return served;
}

}  // namespace crewd::model
