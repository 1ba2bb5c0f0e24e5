// A small crew's openclaw.json and workspaces, spelled the way OpenCrew's guides do.
import fs from "node:fs";
import path from "node:path";
import { OWNER } from "./slack/basics.mjs";

export const HQ = "C0RIGHQ01";
export const CTO = "C0RIGCTO1";
export const BUILD = "C0RIGBLD1";
export const KNOW = "C0RIGKNW1";
export const OPS = "C0RIGOPS1";
/** Not in the config. */
export const RANDOM = "C0RIGRND1";
export const DM = "D0RIGOWN1";
export const GUEST_DM = "D0RIGGST1";
export const DESKS = { cos: HQ, cto: CTO, builder: BUILD, ko: KNOW, ops: OPS };
export const CHANNEL_NAMES = {
  [HQ]: "hq",
  [CTO]: "cto",
  [BUILD]: "build",
  [KNOW]: "know",
  [OPS]: "ops",
  [RANDOM]: "random",
};
export const MODEL_KEY = "sk-rig-model-secret";

/** A config with no agents yet. */
export const emptyCrew = ({ app, modelUrl, port }) => ({
  gateway: {
    mode: "local",
    bind: "loopback",
    port,
    auth: { mode: "token", token: "rig-gateway-token-0123456789abcdef" },
  },
  models: {
    providers: {
      rig: {
        api: "openai-completions",
        apiKey: MODEL_KEY,
        baseUrl: `${modelUrl}/v1`,
        models: ["main", "spare"].map((id) => ({ id, name: id, contextWindow: 200_000, maxTokens: 8192 })),
      },
    },
  },
  agents: { defaults: { model: { primary: "rig/main" }, heartbeat: { every: "0m" } }, list: [] },
  bindings: [],
  // Otherwise the tools that a turn is offered would depend on the machine.
  browser: { enabled: false },
  channels: {
    slack: {
      botToken: app.botToken,
      appToken: app.appToken,
      allowFrom: [OWNER],
      replyToMode: "all",
      groupPolicy: "allowlist",
      thread: { historyScope: "thread", inheritParent: false },
      channels: {},
    },
  },
});

/** Its SOUL.md says "soul-of-ID", so that a model request shows whose turn it is. */
export function writeWorkspace(folder, id) {
  const files = {
    "SOUL.md": `# Soul\nYou are soul-of-${id}.\n`,
    "AGENTS.md": `# Workflow\nFollow workflow-of-${id}.\n`,
    "IDENTITY.md": `# Identity\n- Name: ${id}\n`,
    "USER.md": "# User\nPrefers short answers.\n",
  };
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(folder, name), text);
}

export const agentOf = (request) => /soul-of-(\w+)/.exec(request.system)?.[1];
