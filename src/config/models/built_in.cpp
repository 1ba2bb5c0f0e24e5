#include "built_in.hpp"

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

}  // namespace

std::span<const BuiltInProvider> built_in_providers() { return provider_table; }

std::string_view likely_provider(std::string_view model_id) {
  return model_id.starts_with("claude-") ? "anthropic" : model_id.starts_with("gemini-") ? "google" : "openai";
}

}  // namespace crewd::config
