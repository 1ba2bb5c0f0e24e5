#include "crewd/setup/model_choice.hpp"

#include <array>

#include <nlohmann/json.hpp>

#include "crewd/base/json.hpp"
#include "crewd/base/text.hpp"
#include "crewd/config/vendors.hpp"
#include "crewd/engines/login.hpp"
#include "crewd/model/facts.hpp"

namespace crewd::setup {
namespace {

constexpr Duration time_for_ollama = 2s;

/// In order of preference.
constexpr std::array starter_models{
    "anthropic/claude-sonnet-5-5",
    "openai/gpt-6-sol",
    "google/gemini-3.1-pro-preview",
    "openrouter/anthropic/claude-sonnet-5.5",
    "xai/grok-4.7",
    "deepseek/deepseek-v4-pro",
    "groq/openai/gpt-oss-120b",
    "zai/glm-5.2",
};

constexpr std::array starter_engines{std::pair(config::Engine::Kind::claude, "claude-cli/claude-sonnet-5-5"),
                                     std::pair(config::Engine::Kind::codex, "codex/gpt-6-sol")};

/// Small enough for a laptop, and trained to call tools.
constexpr const char* model_to_pull = "qwen3:8b";

/// Best first. A model that Ollama forwards to its cloud needs an account, and is not private.
enum class Fitness { has_tools, forwarded, only_chats, none };

Task<Fitness> fitness_of(net::Client& http, std::string url, const Json& listed) {
  const std::string& name = text_at(listed, "name");
  const model::ServerReport report =
      co_await model::ask_server(http, {.id = name, .api = config::Api::ollama, .base_url = std::move(url)});
  // An old Ollama does not report what a model can do.
  const bool seems_to_embed =
      lower(name).contains("embed") || text_at(member(listed, "details"), "family").contains("bert");
  if (name.empty() || !report.chats.value_or(!seems_to_embed)) co_return Fitness::none;
  if (report.tools == false) co_return Fitness::only_chats;
  co_return report.forwarded ? Fitness::forwarded : Fitness::has_tools;
}

/// The newest of its fittest models.
Task<Result<ModelChoice>> choose_from_ollama(net::Client& http, std::string url) {
  net::Request request{.method = "GET", .url = url + "/api/tags", .timeout = time_for_ollama};
  const auto response = co_await http.send(std::move(request));
  if (!response || response->status != 200) co_return fail("no Ollama answers at {}", url);
  const Json tags = parse_json_or_null(response->body);
  ModelChoice choice{.why = "Ollama is running at " + url, .ollama_url = url};
  Fitness best = Fitness::none;
  for (const Json& listed : array_at(tags, "models")) {
    if (const Fitness fitness = co_await fitness_of(http, url, listed); fitness < best) {
      best = fitness;
      choice.ref = "ollama/" + text_at(listed, "name");
    }
    if (best == Fitness::has_tools) break;
  }
  if (best == Fitness::none)
    co_return fail("the Ollama at {} has no chat model (`ollama pull {}` gets one)", url, model_to_pull);
  if (best == Fitness::forwarded) choice.why += ". That model runs in Ollama's cloud, not on this machine";
  if (best == Fitness::only_chats) {
    choice.why += fmt::format(
        ". None of its models can call tools, so the crew can talk, but not read, run or delegate. For that, run "
        "`ollama pull {0}` and `crewd config set agents.defaults.model.primary ollama/{0}`",
        model_to_pull);
  }
  co_return choice;
}

}  // namespace

std::span<const char* const> usual_models() { return starter_models; }

Task<ModelChoice> choose_model(const config::Environment& environment, net::Client& http) {
  for (const std::string_view ref : starter_models) {
    const std::string variable = config::key_variable_set(environment, ref.substr(0, ref.find('/')));
    if (variable.empty()) continue;
    co_return ModelChoice{
        .ref = std::string(ref),
        .why = fmt::format("{} is set. The key is not copied, so the gateway needs that variable too", variable)};
  }
  std::string signed_out;
  for (const auto& [kind, ref] : starter_engines) {
    const config::Engine engine = config::usual_engine(kind, environment);
    const Result<engines::Login> login = co_await engines::check_login(engine);
    if (login == engines::Login::signed_in) {
      co_return ModelChoice{
          .ref = ref,
          .why =
              engine.title + " is signed in. The crew draws on its plan, whose terms decide whether that is allowed"};
    }
    if (login == engines::Login::signed_out) signed_out += engine.title + " is not signed in, ";
  }
  const auto local = co_await choose_from_ollama(http, config::ollama_root(environment));
  if (local) co_return *local;
  co_return ModelChoice{
      .ref = "rehearsal/demo",
      .why = fmt::format("no provider key such as ANTHROPIC_API_KEY is set, {}and {}. Its replies are scripted",
                         signed_out, local.error().message)};
}

}  // namespace crewd::setup
