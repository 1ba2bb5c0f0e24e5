// A platform's SDK, and OpenClaw, as scripts/test-platforms provides them.
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { openclaw } from "../bench/openclaw.mjs";
import { Gateway } from "../e2e/rig/gateway.mjs";

const { PEERS, PLATFORM } = process.env;

/** A package that was installed for the platform. */
export const sdk = (name) => createRequire(path.join(PEERS, PLATFORM, "index.js"))(name);

/** Starts OpenClaw as `w.gateway`, with this section as its only platform, and these bindings. */
export function startOpenClaw(w, section, { bindings = [], env } = {}) {
  const kind = openclaw(path.join(PEERS, "openclaw"), process.execPath);
  const installed = path.join(PEERS, `state-${PLATFORM}`, "state");
  const prepare = (stateDir) =>
    fs.existsSync(installed) && fs.cpSync(installed, path.join(stateDir, "state"), { recursive: true });
  const adapt = (config) => ({ ...kind.adapt(config), plugins: { entries: { [PLATFORM]: { enabled: true } } } });
  w.gateway = new Gateway({ ...kind, prepare, adapt }, w.home, { ...w.gateway.env, ...env });
  Object.assign(w.config, { channels: { [PLATFORM]: section }, bindings });
  w.save();
  w.gateway.start();
}
