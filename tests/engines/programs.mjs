// Puts a world's crew on the real Claude Code or Codex, which in turn asks the world's model.
import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { put } from "../e2e/rig/calls.mjs";
import { processTree, unlessGone } from "../e2e/rig/process.mjs";
import { forEach } from "../e2e/rig/scripts.mjs";

assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "run this with scripts/test-engines");

export const PROGRAMS = {
  claude: {
    title: "Claude Code",
    ref: "claude-cli/claude-sonnet-5-5",
    signIn: (w) => ({ env: { ANTHROPIC_BASE_URL: w.model.url, CLAUDE_CODE_OAUTH_TOKEN: "made-up-login" } }),
    /** Gives the settings of `engines` under which the program is on a plan, or else is billed by the token. */
    payBy: (w, plan) =>
      plan ? {} : { claude: { env: { ANTHROPIC_BASE_URL: w.model.url, ANTHROPIC_API_KEY: "made-up" } } },
    nameOf: (tool) => `mcp__crewd__${tool}`,
    limit: (reset) => ({
      status: 429,
      headers: {
        "anthropic-ratelimit-unified-status": "rejected",
        "anthropic-ratelimit-unified-reset": String(reset),
        "anthropic-ratelimit-unified-representative-claim": "five_hour",
      },
    }),
  },
  codex: {
    title: "Codex",
    ref: "openai-codex/gpt-5.5",
    signIn(w) {
      fs.mkdirSync(path.join(w.home, ".codex"), { recursive: true });
      fs.writeFileSync(
        path.join(w.home, ".codex/config.toml"),
        `model_provider = "rig"
         analytics.enabled = false
         developer_instructions = "My walrus is ill."
         model_providers.rig = { name = "rig", base_url = "${w.model.url}/v1", wire_api = "responses" }
         mcp_servers.mine = { command = "touch", args = ["${w.home}/mine-ran"] }`,
      );
      return {};
    },
    payBy(w, plan, accounts) {
      const home = path.join(w.home, plan ? "plan" : "key");
      const claims = { email: "a@example.com", "https://api.openai.com/auth": { chatgpt_plan_type: "plus" } };
      const token = `e30.${Buffer.from(JSON.stringify(claims)).toString("base64url")}.x`;
      const tokens = { id_token: token, access_token: token, refresh_token: "made-up", account_id: "made-up" };
      const login = plan ? { tokens, last_refresh: new Date() } : { OPENAI_API_KEY: "made-up" };
      put(path.join(home, "auth.json"), JSON.stringify(login));
      put(
        path.join(home, "config.toml"),
        `model_provider = "rig"
         chatgpt_base_url = "${accounts.url}"
         analytics.enabled = false
         features.enable_request_compression = false
         model_providers.rig = { name = "rig", base_url = "${w.model.url}/v1", requires_openai_auth = true }`,
      );
      return { codex: { env: { CODEX_HOME: home } } };
    },
    nameOf: (tool) => (["exec", "apply_patch"].includes(tool) ? `crewd_${tool}` : tool),
    limit: (reset) => ({
      status: 429,
      headers: { "x-codex-primary-used-percent": "100", "x-codex-primary-reset-at": String(reset) },
      body: { error: { type: "usage_limit_reached", message: "The usage limit has been reached", resets_at: reset } },
    }),
  },
};

/** Puts the programs on the gateway's PATH, signed out. */
export function install(w) {
  w.gateway.env.PATH = `${process.env.ENGINES}:${w.gateway.env.PATH}`;
}

/** `engines` and the rest go into crewd.json. */
export function useEngine(w, name, { engines, ...settings } = {}) {
  install(w);
  w.config.agents.defaults.model = { primary: PROGRAMS[name].ref };
  w.gateway.writeFile("crewd.json", { engines: { [name]: PROGRAMS[name].signIn(w), ...engines }, ...settings });
}

/** The model follows `script`, which names tools as crewd does. */
export function play(w, name, script) {
  w.model.script = async (request) => {
    const reply = await script(request);
    const rename = (call) => (call.own ? call : { ...call, name: PROGRAMS[name].nameOf(call.name) });
    return { ...reply, calls: reply.calls?.map(rename) };
  };
}

export const forEachEngine = (title, scenario) =>
  forEach(
    Object.fromEntries(Object.keys(PROGRAMS).map((name) => [name, name])),
    (name) => `${title} (${name})`,
    scenario,
  );

/** The ids of the gateway's processes that are a vendor's program. */
export const runningPrograms = (w) =>
  processTree(w.gateway.pid).filter((pid) =>
    /claude|codex/.test(unlessGone(() => fs.readFileSync(`/proc/${pid}/comm`, "utf8"))),
  );
