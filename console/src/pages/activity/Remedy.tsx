// The edit that would have let a refused message through.
import { t } from "../../lib/words";
import { SettingForm } from "../settings/SettingForm";

interface Refusal {
  reason: string;
  /** "openclaw.json:41: <path>", or "<path> (default)". */
  rule: string;
  channel: string;
}

/** Lists of people are left out: a name in one may make an owner. */
const valuesByKey: Partial<Record<string, string>> = {
  requireMention: "false",
  allowBots: "true",
  enabled: "true",
  allow: "true",
  groupEnabled: "true",
  groupPolicy: "allowlist",
  dmPolicy: "pairing",
};

function suggestion({ reason, rule, channel }: Refusal) {
  const id = channel.replace(/^[a-z]+:/, "");
  const named = rule.replace(/^.*:\d+: | \(default\)$/g, "");
  // A new entry for "*" would also admit every other channel.
  const path = rule.endsWith(" (default)") ? named.replace(".*.", `.${id}.`) : named;
  const value = valuesByKey[path.slice(path.lastIndexOf(".") + 1)];
  if (value !== undefined) return { path, value };
  return reason === "channel_not_allowed" ? { path: `${path}.${id}.enabled`, value: "true" } : undefined;
}

export function Remedy({ refusal }: { refusal: Refusal }) {
  const suggested = /not_mentioned|not_allowed|disabled/.test(refusal.reason) && refusal.rule && suggestion(refusal);
  if (!suggested) return null;
  return (
    <details>
      <summary>{t("Change this setting")}</summary>
      <SettingForm {...suggested} />
    </details>
  );
}
