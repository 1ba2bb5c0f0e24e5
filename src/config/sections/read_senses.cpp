// tools.media, agents.defaults.imageModel and memory.search.
#include <algorithm>
#include <array>

#include "crewd/base/text.hpp"
#include "crewd/config/senses.hpp"

#include "../models/catalog.hpp"
#include "../sections.hpp"

namespace crewd::config {
namespace {

using UsualModel = std::pair<std::string_view, std::string_view>;
/// OpenClaw's defaults by provider, in the order in which it looks for a key.
constexpr auto usual_transcribers = std::to_array<UsualModel>(
    {{"groq", "whisper-large-v3-turbo"}, {"openai", "gpt-4o-transcribe"}, {"mistral", "voxtral-mini-latest"}});
constexpr auto usual_embedders = std::to_array<UsualModel>({{"openai", "text-embedding-3-small"},
                                                            {"google", "gemini-embedding-001"},
                                                            {"mistral", "mistral-embed"},
                                                            {"ollama", "nomic-embed-text"}});

ModelChoice read_model_choice(const Sources& sources, const Setting& section, const Setting& remote,
                              std::string_view provider, std::span<const UsualModel> usual) {
  const auto row = std::ranges::find(usual, provider, &UsualModel::first);
  const std::string id = section["model"].text().value_or(row == usual.end() ? "" : std::string(row->second));
  ModelChoice choice{.name = fmt::format("{}/{}", provider, id), .base_url = remote["baseUrl"].text().value_or("")};
  while (choice.base_url.ends_with('/')) choice.base_url.pop_back();
  if (const Setting key = remote["apiKey"]) choice.api_key = sources.secrets.read(key).value_or("");
  return choice;
}

std::string provider_in(const Setting& section) {
  const std::string provider = lower(trim(section["provider"].text().value_or("auto")));
  if (provider == "gemini") return "google";
  return provider == "auto" || provider == "openai-compatible" ? "openai" : provider;
}

void warn_if_unusable(const Setting& place, const ModelChoice& choice, const Snapshot& snapshot) {
  const auto can_use = [&](const Agent& agent) { return choice.resolve(snapshot, agent).unusable.empty(); };
  if (snapshot.agents.empty() || std::ranges::any_of(snapshot.agents, can_use)) return;
  place.warn(fmt::format("names {}, which cannot be used. {}", choice.name,
                         choice.resolve(snapshot, snapshot.agents.front()).unusable));
}

/// The entries of `models` for one kind of media: the kind's own, then the shared ones. Without `capabilities`, a
/// shared entry is for audio if it is a program or is named like a transcriber, and else for images.
std::vector<Setting> media_entries(const Setting& media, const std::string& kind) {
  std::vector<Setting> entries = media[kind]["models"].items();
  for (const Setting& entry : media["models"].items()) {
    const std::string model = lower(entry["model"].text().value_or(""));
    const bool hears = model.empty() || model.contains("whisper") || model.contains("transcribe") ||
                       model.contains("voxtral") || entry["command"];
    const Setting stated = entry["capabilities"];
    if (stated ? contains_ignoring_case(stated.texts(), kind) : hears == (kind == "audio")) entries.push_back(entry);
  }
  return entries;
}

Transcriber read_transcriber(const Sources& sources, const Snapshot& snapshot, const Setting& entry, Transcriber made) {
  entry["type"];
  entry["language"].read(made.language);
  if (const auto seconds = entry["timeoutSeconds"].integer(1, 3600)) made.timeout = *seconds * 1s;
  if (const auto command = entry["command"].text()) {
    made.command = entry["args"].texts();
    made.command.insert(made.command.begin(),
                        command->starts_with("~/") ? (snapshot.paths.home / command->substr(2)).string() : *command);
    return made;
  }
  made.model = read_model_choice(sources, entry, entry, provider_in(entry), usual_transcribers);
  warn_if_unusable(entry, made.model, snapshot);
  return made;
}

/// Its first run downloads its model.
Transcriber local_whisper(Transcriber made) {
  made.command = {"whisper", "{{AttachmentPath}}", "--model", "base", "--output_format", "txt"};
  if (!made.language.empty()) made.command.insert(made.command.end(), {"--language", made.language});
  made.timeout = std::max<Duration>(made.timeout, 5min);
  return made;
}

Hearing read_hearing(const Sources& sources, const Snapshot& snapshot, const Setting& media) {
  const Setting audio = media["audio"];
  Hearing hearing{.enabled = audio.guard("enabled").left_on()};
  audio["maxBytes"].read(hearing.max_bytes, 1, std::int64_t{1} << 30);
  const std::string echo = audio["echoFormat"].text().value_or("📝 \"{transcript}\"");
  if (audio["echoTranscript"].flag().value_or(false)) hearing.echo = echo;
  Transcriber common{.language = audio["language"].text().value_or("")};
  if (const auto seconds = audio["timeoutSeconds"].integer(1, 3600)) common.timeout = *seconds * 1s;
  for (const Setting& entry : media_entries(media, "audio"))
    hearing.transcribers.push_back(read_transcriber(sources, snapshot, entry, common));
  hearing.by_default = hearing.transcribers.empty();
  if (!hearing.by_default) return hearing;
  for (const auto& [provider, id] : usual_transcribers) {
    common.model.name = fmt::format("{}/{}", provider, id);
    hearing.transcribers.push_back(common);
  }
  hearing.transcribers.push_back(local_whisper(common));
  return hearing;
}

Sight read_sight(const Sources& sources, const Snapshot& snapshot, const Setting& media) {
  const Setting defaults = sources.openclaw["agents"]["defaults"];
  const Setting image = media["image"];
  Sight sight;
  defaults["imageMaxDimensionPx"].read(sight.longest_side, 16, 8000);
  image["prompt"].read(sight.prompt);
  image["maxChars"].read(sight.max_chars, 1, 100'000);
  if (const auto seconds = image["timeoutSeconds"].integer(1, 3600)) sight.timeout = *seconds * 1s;
  const auto add = [&](const Setting& place, ModelChoice choice) {
    warn_if_unusable(place, choice, snapshot);
    sight.describers.push_back(std::move(choice));
  };
  for (const Setting& entry : media_entries(media, "image")) {
    if (lower(entry["type"].text().value_or("")) == "cli" || entry["command"]) {
      entry.warn("is not used for pictures, which only a model can describe.");
    } else {
      add(entry, read_model_choice(sources, entry, entry, provider_in(entry), {}));
    }
  }
  const Setting chain = defaults["imageModel"];
  const bool has_parts = chain.is(Node::Kind::object);
  std::vector<Setting> names = (has_parts ? chain["primary"] : chain).items();
  if (has_parts) std::ranges::copy(chain["fallbacks"].items(), std::back_inserter(names));
  for (const Setting& name : names) {
    if (const auto written = name.filled_in()) add(name, {.name = *written});
  }
  if (!image.guard("enabled").left_on()) sight.describers.clear();
  return sight;
}

void read_extra_notes(const Setting& list, const Paths& paths, std::vector<ExtraNotes>& extra) {
  for (const Setting& entry : list.items()) {
    const bool has_parts = entry.is(Node::Kind::object);
    const auto path = (has_parts ? entry["path"] : entry).filled_in();
    if (!path) continue;
    extra.push_back({path->starts_with("~/") ? paths.home / path->substr(2) : std::filesystem::path(*path),
                     has_parts ? entry["pattern"].text().value_or("") : ""});
    std::error_code absent;
    if (extra.back().path.is_absolute() && !std::filesystem::exists(extra.back().path, absent))
      entry.warn("does not exist, so nothing in it is searched.");
  }
}

/// Memory is sent to an embedding model only when the section asks for one.
MemorySearch read_memory_search(const Sources& sources, const Snapshot& snapshot, const Setting& section,
                                MemorySearch search) {
  read_extra_notes(section["extraPaths"], snapshot.paths, search.extra);
  section["query"]["maxResults"].read(search.results, 1, 30);
  search.least_similarity = section["query"]["minScore"].number(0, 1).value_or(search.least_similarity);
  const bool names_one = section["provider"] || section["model"] || section["remote"];
  const bool inherits = search.embedder && !section["provider"];
  const std::string provider =
      inherits ? search.embedder->name.substr(0, search.embedder->name.find('/')) : provider_in(section);
  ModelChoice choice = read_model_choice(sources, section, section["remote"], provider, usual_embedders);
  if (inherits && !section["model"]) choice.name = search.embedder->name;
  if (inherits && choice.base_url.empty()) {
    choice.base_url = search.embedder->base_url;
    if (choice.api_key.empty()) choice.api_key = search.embedder->api_key;
  }
  const Setting enabled = section.guard("enabled");
  if (!enabled.left_on() || provider == "none") {
    search.embedder.reset();
  } else if (provider == "local") {
    section["provider"].warn("is not built in, so memory is searched by words. For a local model, use \"ollama\".");
    search.embedder.reset();
  } else if (names_one || enabled) {
    warn_if_unusable(section, choice, snapshot);
    search.embedder = std::move(choice);
  }
  return search;
}

}  // namespace

Model ModelChoice::resolve(const Snapshot& snapshot, const Agent& agent) const {
  Model model = snapshot.catalog->resolve(agent, name);
  if (model.id.empty() || (base_url.empty() && api_key.empty())) return model;
  const bool is_ollama = model.api == Api::ollama;
  if (!base_url.empty() && !model.base_url.starts_with(base_url + "/") && model.base_url != base_url) {
    // A provider's key and headers are for its own address.
    model.api_key.clear();
    model.headers.clear();
    model.base_url = is_ollama && base_url.ends_with("/v1") ? base_url.substr(0, base_url.rfind('/')) : base_url;
    if (model.provider == "google" && !base_url.ends_with("/openai")) model.base_url += "/openai";
    model.unusable.clear();
  }
  if (!api_key.empty()) model.api_key = api_key;
  if (!api_key.empty() && !model.base_url.empty()) model.unusable.clear();
  return model;
}

void read_senses(const Sources& sources, Snapshot& snapshot) {
  const Setting media = sources.openclaw["tools"]["media"];
  Senses senses{.hearing = read_hearing(sources, snapshot, media),
                .sight = read_sight(sources, snapshot, media),
                .search = read_memory_search(sources, snapshot, sources.openclaw["memory"]["search"], {})};
  for (const Agent& agent : snapshot.agents) {
    if (const Setting own = agent_entry(sources, agent.id)["memory"]["search"])
      senses.search_by_agent[agent.id] = read_memory_search(sources, snapshot, own, senses.search);
  }
  snapshot.senses = std::make_shared<const Senses>(std::move(senses));
}

}  // namespace crewd::config
