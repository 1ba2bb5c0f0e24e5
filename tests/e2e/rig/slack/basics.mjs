// The simulated workspace's people, scopes and errors.
export const TEAM = "T0RIG0001";
export const ORGANISATION = "E0RIG0001";
export const OWNER = "U0OWNER01";
export const GUEST = "U0GUEST01";

export const SCOPES = ["app_mentions:read", "chat:write", "chat:write.customize", "users:read", "im:write", "commands"]
  .concat(["channels", "groups", "im", "mpim"].flatMap((kind) => [`${kind}:read`, `${kind}:history`]))
  .concat(["reactions", "files"].flatMap((kind) => [`${kind}:read`, `${kind}:write`]));
/** What an app made from the Discussion Mode guide's manifest is granted. */
export const GUIDE_SCOPES = SCOPES.filter((scope) => !/^(im:|mpim:|commands|chat:write\.)/.test(scope));

/** Becomes `{ok: false, error}`. */
export class SlackError extends Error {
  constructor(code, details) {
    super(code);
    this.details = details;
  }
}

export function fail(code, details) {
  throw new SlackError(code, details);
}

export const isDirect = (channel) => channel.startsWith("D");

/** Everything a reader would see of a message, whether it came as text or as blocks. */
export function visibleText(message) {
  const parts = [];
  const walk = (node) => {
    if (typeof node?.text === "string") parts.push(node.text);
    if (node && typeof node === "object") Object.values(node).forEach(walk);
  };
  walk(message.blocks);
  return parts.length ? parts.join("\n") : (message.text ?? "");
}
