// The gateways that a comparison can run, chosen on the command line.
import { native } from "../e2e/rig/gateway.mjs";
import { hermes } from "./peers/hermes.mjs";
import { openclaw } from "./peers/openclaw.mjs";
import { picoclaw } from "./peers/picoclaw.mjs";
import { zeroclaw } from "./peers/zeroclaw.mjs";

/** These know Slack only as https://slack.com. */
const LIGHT_PEERS = { picoclaw, zeroclaw, hermes };
export const TITLES = {
  crewd: "crewd",
  floor: "Floor",
  picoclaw: "PicoClaw",
  zeroclaw: "ZeroClaw",
  hermes: "Hermes",
  openclaw: "OpenClaw",
};

export const kindOptions = {
  ...Object.fromEntries([...Object.keys(TITLES), "node"].map((name) => [name, { type: "string" }])),
  verbose: { type: "boolean" },
};

export function namesFrom(options) {
  const names = Object.keys(TITLES).filter((name) => options[name]);
  if (!names.length) throw new Error(`name a gateway: --${Object.keys(TITLES).join(", --")}`);
  return names;
}

export const needsTls = (name) => name in LIGHT_PEERS;

export const kindOf = (name, options) =>
  name === "openclaw"
    ? openclaw(options.openclaw, options.node)
    : { ...native(name, options[name]), ...LIGHT_PEERS[name] };
