// PicoClaw 0.2.9. A rule that names no account matches nothing from Slack, where the account is the workspace.
import { TEAM } from "../../e2e/rig/slack/basics.mjs";

const config = ({ port, model, agents, desks, concurrency, botToken, appToken, people }) => ({
  version: 3,
  gateway: { host: "127.0.0.1", port, hot_reload: true },
  heartbeat: { enabled: false },
  model_list: [
    { model_name: model.id, provider: "openai", model: model.id, api_base: model.url, api_keys: [model.key] },
  ],
  session: { dimensions: ["chat", "topic"] },
  agents: {
    defaults: { model_name: model.id, context_window: model.contextWindow, max_parallel_turns: concurrency },
    list: agents,
    dispatch: {
      rules: desks.map(({ agent, channel }) => ({ agent, when: { account: TEAM, chat: `channel:${channel}` } })),
    },
  },
  channel_list: {
    slack: { enabled: true, type: "slack", allow_from: people, settings: { bot_token: botToken, app_token: appToken } },
  },
});

export const picoclaw = {
  verb: "gateway",
  homeVariable: "PICOCLAW_HOME",
  configFile: "config.json",
  files: (crew) => ({ "config.json": config(crew) }),
  // It posts once a second over all channels, and no setting changes that. The pause keeps this out of its delays.
  pauseMs: 1_000,
  largestBurst: 15,
  startsNoThreads: true,
  lacks: ["bots that hear each other"],
};
