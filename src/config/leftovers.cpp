#include "leftovers.hpp"

#include <algorithm>
#include <array>
#include <span>

#include "crewd/base/text.hpp"
#include "crewd/config/inspect.hpp"
#include "crewd/config/platform.hpp"

#include "openclaw_keys.hpp"

namespace crewd::config {
namespace {

constexpr std::string_view unused_setting = "is an OpenClaw setting that crewd does not act on.";

/// Bookkeeping, labels, keys that OpenClaw has dropped, and tuning that has no counterpart and no visible effect.
constexpr auto without_effect = std::to_array<Vocabulary>({
    {"", "$schema meta wizard"},
    {"auth", "profiles cooldowns"},
    {"agents.defaults", "id description contextTokens llm skipBootstrap"},
    {"agents.defaults.identity", "theme"},
    {"agents.defaults.compaction", "mode reserveTokens reserveTokensFloor maxHistoryShare"},
    {"agents.defaults.subagents", "announceTimeoutMs archiveAfterMinutes"},
    {"agents.defaults.heartbeat", "ackMaxChars includeReasoning skipWhenBusy"},
    {"bindings.*", "comment"},
    {"browser", "color remoteCdpHandshakeTimeoutMs remoteCdpTimeoutMs snapshotDefaults tabCleanup"},
    {"channels.defaults.implicitMentions", "quotedBot"},
    {"commands", "useAccessGroups ownerDisplay ownerDisplaySecret"},
    {"cron", "maxConcurrentRuns retry store webhook"},
    {"gateway", "mode"},
    {"gateway.reload", "debounceMs"},
    {"logging", "redactSensitive"},
    {"messages", "removeAckAfterReply"},
    {"messages.queue", "debounceMs"},
    {"models", "mode"},
    {"models.providers.*.models.*", "name"},
    {"secrets", "defaults"},
    {"session", "mainKey typingIntervalSeconds parentForkMaxTokens"},
    {"skills.load", "watch watchDebounceMs"},
    {"tools.web.fetch", "cacheTtlMinutes"},
    {"tools.web.search", "cacheTtlMinutes"},
});

/// Keys of earlier releases, sections in which any key is OpenClaw's, and the common keys, which spare most gateways a
/// look at OpenClawKeys.
constexpr auto not_acted_on = std::to_array<Vocabulary>({
    {"",
     "accessGroups acp approvals attachments audio broadcast canvasHost cli diagnostics discovery "
     "media nodeHost proxy security surfaces talk telemetry transcripts tts ui update web"},
    {"agents.defaults",
     "blockStreamingBreak blockStreamingChunk blockStreamingCoalesce blockStreamingDefault "
     "contextInjection contextLimits contextPruning cwd elevatedDefault embeddedAgent envelopeTimezone "
     "fastModeDefault humanDelay imageGenerationModel mediaMaxMb memory pdfModel "
     "reasoningDefault repoRoot runtime sandbox silentReply skills systemPromptOverride timeFormat tools "
     "tts typingIntervalSeconds typingMode utilityModel verboseDefault"},
    {"agents.defaults.cliBackends", "*"},
    {"agents.defaults.cliBackends.*", "*"},
    {"agents.defaults.compaction", "postCompactionSections timeoutSeconds identifierPolicy qualityGuard"},
    {"agents.defaults.compaction.memoryFlush", "*"},
    {"agents.defaults.heartbeat", "lightContext suppressToolErrorWarnings"},
    {"agents.defaults.groupChat", "historyLimit"},
    {"agents.defaults.models.*", "streaming"},
    {"agents.defaults.models.*.params", "*"},
    {"agents.defaults.memory", "*"},
    {"agents.defaults.memory.search", "*"},
    {"agents.defaults.memory.search.query", "*"},
    {"agents.defaults.memory.search.remote", "*"},
    {"agents.defaults.params", "*"},
    {"agents.defaults.sandbox", "*"},
    {"agents.defaults.tools.exec", "*"},
    {"agents.defaults.tools", "codeMode github loopDetection message sandbox swarm"},
    {"agents.defaults.subagents", "maxConcurrent thinking"},
    {"agents.defaults.subagents.model", "fallbacks"},
    {"bindings.*", "acp"},
    {"bindings.*.session", "groupScope"},
    {"browser", "attachOnly controlUrl defaultProfile profiles"},
    {"browser.ssrfPolicy", "allowPrivateNetwork hostnameAllowlist"},
    {"channels",
     "bluebubbles googlechat imessage irc line matrix mattermost modelByChannel msteams nostr signal "
     "twitch whatsapp zalo"},
    {"channels.defaults", "heartbeat heartbeatVisibility"},
    {"commands", "bash bashForegroundMs config debug mcp native nativeSkills plugins restart"},
    {"cron", "failureAlert runLog sessionRetention triggers webhookSsrfPolicy webhookToken"},
    {"gateway", "nodes push remote tailscale tools trustedProxies"},
    {"gateway.auth", "allowTailscale trustedProxy"},
    {"gateway.controlUi", "*"},
    {"gateway.http", "securityHeaders"},
    {"gateway.http.endpoints", "responses"},
    {"gateway.http.endpoints.chatCompletions", "*"},
    {"gateway.tls", "*"},
    {"hooks", "gmail maxBodyBytes presets transformsDir"},
    {"hooks.internal", "*"},
    {"hooks.internal.entries", "*"},
    {"hooks.internal.entries.*", "*"},
    {"hooks.mappings.*", "*"},
    {"logging", "consoleLevel consoleStyle file maxFileBytes redactPatterns"},
    {"mcp.servers.*", "clientCert clientKey codex oauth sslVerify supportsParallelToolCalls"},
    {"memory", "*"},
    {"memory.search", "*"},
    {"memory.search.query", "*"},
    {"memory.search.remote", "*"},
    {"messages", "inbound messagePrefix statusReactions suppressToolErrors"},
    {"messages.groupChat", "unmentionedInbound"},
    {"messages.queue", "cap debounceMsByChannel drop"},
    {"messages.queue.byChannel", "*"},
    {"models", "bedrockDiscovery pricing"},
    {"models.providers.*", "injectNumCtxForOpenAICompat params"},
    {"models.providers.*.params", "*"},
    {"models.providers.*.request", "allowPrivateNetwork"},
    {"models.providers.*.models.*", "headers params"},
    {"models.providers.*.models.*.compat", "*"},
    {"models.providers.*.models.*.params", "*"},
    {"plugins", "*"},
    {"plugins.entries", "*"},
    {"plugins.entries.codex", "*"},
    {"plugins.entries.codex.config", "*"},
    {"plugins.entries.codex.config.appServer", "*"},
    {"plugins.entries.*.config.webSearch", "*"},
    {"secrets", "resolution"},
    {"secrets.providers.*", "allowInsecurePath allowSymlinkCommand maxBytes maxOutputBytes noOutputTimeoutMs"},
    {"session", "maintenance resetTriggers scope sharing store threadBindings typingMode"},
    {"session.resetByChannel", "*"},
    {"skills", "install workshop"},
    {"skills.limits", "maxCandidatesPerRoot maxSkillFileBytes maxSkillsLoadedPerSource"},
    {"skills.load", "allowSymlinkTargets"},
    {"tools",
     "codeMode experimental github links loopDetection message sandbox sessions_spawn swarm toolSearch "
     "updatePlan"},
    {"tools.exec", "*"},
    {"tools.media", "*"},
    {"tools.media.*", "*"},
    {"tools.media.models.*", "*"},
    {"tools.media.*.models.*", "*"},
    {"tools.web", "*"},
    {"tools.web.fetch", "firecrawl headers provider readability useTrustedEnvProxy"},
    {"tools.web.search", "*"},
    {"tools.web.search.*", "*"},
});

/// Acted on, but read only for an account, so nobody has looked them up in a file that has no platform yet.
constexpr auto read_for_accounts = std::to_array<Vocabulary>({
    {"channels", "defaults"},
    {"commands", "ownerAllowFrom"},
    {"messages", "ackReaction ackReactionScope responsePrefix"},
    {"messages.groupChat", "historyLimit"},
    {"plugins", "deny enabled"},
    {"session", "identityLinks sendPolicy"},
});

using Place = std::vector<std::string_view>;

Place shared_place(Place place) {
  if (place.size() >= 4 && place[0] == "channels" && place[2] == "accounts") {
    place.erase(place.begin() + 2, place.begin() + 4);
  } else if (place.size() >= 3 && place[0] == "agents" && place[1] == "entries") {
    place.erase(place.begin() + 2);
    place[1] = "defaults";
  }
  return place;
}

std::vector<std::string> keys_listed(std::span<const Vocabulary> table, const Place& place) {
  const auto fits = [](std::string_view wanted, std::string_view key) { return wanted == "*" || wanted == key; };
  std::vector<std::string> keys;
  for (const Vocabulary& row : table) {
    if (!std::ranges::equal(row.section.empty() ? Place{} : split(row.section, '.'), place, fits)) continue;
    for (const std::string_view key : split(row.keys, ' ')) keys.emplace_back(key);
  }
  return keys;
}

std::vector<std::string> keys_listed(std::span<const Vocabulary> table,
                                     std::span<const Vocabulary> PlatformFacts::* of_platform, const Place& place) {
  if (place.size() >= 2 && place[0] == "channels" && find_platform(place[1]) != nullptr)
    table = find_platform(place[1])->*of_platform;
  return keys_listed(table, place);
}

struct Leftovers {
  const Marks& marks;
  OpenClawKeys schema;
  std::vector<Source> needless;

  void report(const Node& node, const Place& place, std::vector<std::string> known) {
    const auto lists = [&](const std::vector<std::string>& keys) {
      return std::ranges::any_of(keys, [&](const std::string& key) { return key == "*" || key == node.key; });
    };
    if (node.is_comment() || lists(keys_listed(read_for_accounts, place))) return;
    if (lists(keys_listed(without_effect, &PlatformFacts::without_effect, place))) {
      if (needless.size() < Report::max_warnings) needless.push_back(node.source());
      return;
    }
    std::vector<std::string> unused = keys_listed(not_acted_on, &PlatformFacts::not_acted_on, place);
    if (!lists(unused)) std::ranges::move(schema.in(place), std::back_inserter(unused));
    if (lists(unused)) return marks.report.warn(node.source(), std::string(unused_setting));
    known.insert(known.end(), unused.begin(), unused.end());
    marks.report.warn(node.source(), std::string(unknown_setting) + did_you_mean(node.key, known));
  }

  void report_below(const Node& node, Place& place) {
    const auto asked = marks.asked.find(&node);
    for (const Node& child : node.children) {
      if (marks.seen.contains(&child)) {
        place.push_back(child.key);
        report_below(child, place);
        place.pop_back();
      } else if (asked != marks.asked.end()) {
        report(child, shared_place(place), asked->second);
      }
    }
  }
};

}  // namespace

bool is_about_unused_setting(const Diagnostic& warning) { return warning.message == unused_setting; }

std::vector<Source> report_leftovers(const Node& openclaw, const Node& crewd, const Marks& marks) {
  Leftovers leftovers{marks};
  Place place;
  leftovers.report_below(openclaw, place);
  // No section of openclaw.json has this name, so none of its vocabulary applies.
  place = {"crewd.json"};
  leftovers.report_below(crewd, place);
  return std::move(leftovers.needless);
}

}  // namespace crewd::config
