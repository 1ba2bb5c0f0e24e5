#include "built_in.hpp"

#include <algorithm>
#include <array>

namespace crewd::config {
namespace {

constexpr auto provider_table = std::to_array<BuiltInProvider>({
    {"anthropic", Api::anthropic_messages, "https://api.anthropic.com", "ANTHROPIC_API_KEY ANTHROPIC_OAUTH_TOKEN"},
    {"openai", Api::openai_responses, "https://api.openai.com/v1", "OPENAI_API_KEY"},
    {"google", Api::openai_completions, "https://generativelanguage.googleapis.com/v1beta/openai",
     "GEMINI_API_KEY GOOGLE_API_KEY"},
    {"openrouter", Api::openai_completions, "https://openrouter.ai/api/v1", "OPENROUTER_API_KEY"},
    {"xai", Api::openai_responses, "https://api.x.ai/v1", "XAI_API_KEY"},
    {"deepseek", Api::openai_completions, "https://api.deepseek.com", "DEEPSEEK_API_KEY"},
    {"groq", Api::openai_completions, "https://api.groq.com/openai/v1", "GROQ_API_KEY"},
    {"mistral", Api::openai_completions, "https://api.mistral.ai/v1", "MISTRAL_API_KEY"},
    {"moonshot", Api::openai_completions, "https://api.moonshot.ai/v1", "MOONSHOT_API_KEY"},
    {"minimax", Api::anthropic_messages, "https://api.minimax.io/anthropic", "MINIMAX_API_KEY"},
    {"zai", Api::openai_completions, "https://api.z.ai/api/paas/v4", "ZAI_API_KEY Z_AI_API_KEY"},
    {"ollama", Api::ollama, "http://127.0.0.1:11434", "OLLAMA_API_KEY"},
    {"rehearsal", Api::rehearsal, "", ""},
});

constexpr auto alias_table = std::to_array<BuiltInAlias>({
    {"opus", "anthropic/claude-opus-5"},
    {"sonnet", "anthropic/claude-sonnet-5"},
    {"gpt", "openai/gpt-5.4"},
    {"gpt-mini", "openai/gpt-5.4-mini"},
    {"gpt-nano", "openai/gpt-5.4-nano"},
    {"gemini", "google/gemini-3.1-pro-preview"},
    {"gemini-flash", "google/gemini-3-flash-preview"},
    {"gemini-flash-lite", "google/gemini-3.1-flash-lite"},
});

struct Family {
  std::string_view provider;
  std::string_view id_prefix;
  std::int64_t context_tokens;
  std::int64_t max_tokens;
  bool reasoning;
  bool images;
};

/// The first row that fits applies.
constexpr auto families = std::to_array<Family>({
    {"anthropic", "claude-3", 200'000, 4096, false, true},
    {"anthropic", "claude-opus-5", 1'000'000, 32'000, true, true},
    {"anthropic", "claude-sonnet-5", 1'000'000, 32'000, true, true},
    {"anthropic", "", 200'000, 32'000, true, true},
    {"openai", "gpt-6-astra", 1'000'000, 32'000, true, true},
    {"openai", "gpt-4", 128'000, 16'384, false, true},
    {"openai", "", 200'000, 32'000, true, true},
    {"google", "gemini-2.0", 1'000'000, 8192, false, true},
    {"google", "gemini-", 1'000'000, 32'000, true, true},
    {"openrouter", "anthropic/", 200'000, 8192, false, true},
    {"openrouter", "google/gemini-", 1'000'000, 8192, false, true},
    {"openrouter", "", 128'000, 8192, false, false},
    {"xai", "", 128'000, 8192, false, false},
    {"deepseek", "", 128'000, 8192, false, false},
    {"groq", "", 128'000, 8192, false, false},
    {"mistral", "", 128'000, 8192, false, false},
    {"moonshot", "", 128'000, 8192, false, false},
    {"zai", "", 128'000, 8192, false, false},
    {"ollama", "", 32'768, 4096, false, false},
});

}  // namespace

std::span<const BuiltInProvider> built_in_providers() { return provider_table; }

std::span<const BuiltInAlias> built_in_aliases() { return alias_table; }

std::string_view likely_provider(std::string_view model_id) {
  return model_id.starts_with("claude-") ? "anthropic" : model_id.starts_with("gemini-") ? "google" : "openai";
}

void assume_limits(Model& model) {
  const auto family = std::ranges::find_if(families, [&](const Family& row) {
    return row.provider == model.provider && model.id.starts_with(row.id_prefix);
  });
  if (family == families.end()) return;
  model.context_tokens = family->context_tokens;
  model.max_tokens = family->max_tokens;
  model.reasoning = family->reasoning;
  model.images = family->images;
}

}  // namespace crewd::config
