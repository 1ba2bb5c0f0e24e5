// A home folder, a Slack, a model and a gateway that knows them, and the ways to rearrange these.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { CHANNEL_NAMES, CTO, DESKS, DM, emptyCrew, GUEST_DM, writeWorkspace } from "./crew.mjs";
import { Gateway } from "./gateway.mjs";
import { freePort } from "./http.mjs";
import { Model } from "./model/server.mjs";
import { startProxy } from "./proxy.mjs";
import { GUEST, OWNER } from "./slack/basics.mjs";
import { Slack } from "./slack/server.mjs";
import { makeCertificate, secure } from "./tls.mjs";

/** A time zone in which it is about noon, so that no day or month ends during a scenario. */
function zoneAtNoon() {
  const hoursWest = new Date().getUTCHours() - 12;
  return `Etc/GMT${hoursWest < 0 ? "" : "+"}${hoursWest}`;
}

export class Stage {
  #servers = [];
  #tls;
  /** How `useTls` puts TLS in front of a port. */
  makeFront = secure;

  static async create(kind) {
    const stage = new this();
    await stage.#build(kind);
    return stage;
  }

  async #build(kind) {
    // Not the temp folder: it may be in memory, where fsync is free, and sandboxes treat it specially.
    this.home = fs.mkdtempSync(path.join(os.homedir(), ".crewd-rig-"));
    this.slack = await Slack.start();
    this.model = await Model.start();
    this.main = this.slack.addApp("default");
    for (const [id, name] of Object.entries(CHANNEL_NAMES)) this.slack.addChannel(id, name);
    this.slack.addChannel(DM, "dm", OWNER);
    this.slack.addChannel(GUEST_DM, "dm", GUEST);

    const port = await freePort();
    this.gatewayUrl = `http://127.0.0.1:${port}`;
    // Every address that has a default is set, so that a gateway reaches nothing but this stage, even with no config.
    const env = { SLACK_API_URL: this.slack.url, OLLAMA_HOST: this.model.url, OPENCLAW_GATEWAY_PORT: String(port) };
    env.DISCORD_API_URL = `${this.slack.origin}/no-discord`;
    this.gateway = new Gateway(kind, this.home, { ...env, TZ: zoneAtNoon() });
    this.config = emptyCrew({ app: this.main, modelUrl: this.model.url, port });
    for (const [id, channel] of Object.entries(DESKS)) this.addAgent(id, channel);
  }

  async destroy() {
    await this.gateway.destroy();
    this.slack.stop();
    this.model.stop();
    this.#servers.forEach((server) => server.close());
    fs.rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }

  /** Closes the server when the scenario ends. */
  keep(server) {
    this.#servers.push(server);
    return server;
  }

  get slackConfig() {
    return this.config.channels.slack;
  }

  get provider() {
    return this.config.models.providers.rig;
  }

  agent(id) {
    return this.config.agents.list.find((agent) => agent.id === id);
  }

  workspace(id, ...parts) {
    return path.join(this.gateway.stateDir, `workspace-${id}`, ...parts);
  }

  addAgent(id, channel) {
    writeWorkspace(this.workspace(id), id);
    this.config.agents.list.push({ id, workspace: `~/.openclaw/workspace-${id}` });
    if (channel) this.bind(id, channel);
  }

  bind(agentId, channel) {
    this.config.bindings.push({ agentId, match: { channel: "slack", peer: { kind: "channel", id: channel } } });
    this.slackConfig.channels[channel] = { allow: true, requireMention: false };
  }

  /** Discussion Mode as its setup guide has it: a second Slack app, bound to its own agent, invited to #cto. */
  addOrchestrator({ declareDefault = true } = {}) {
    const app = this.slack.addApp("orchestrator");
    const slack = this.slackConfig;
    this.addAgent("orchestrator");
    slack.accounts = {
      ...(declareDefault && { default: { botToken: slack.botToken, appToken: slack.appToken } }),
      orchestrator: {
        botToken: app.botToken,
        appToken: app.appToken,
        channels: { [CTO]: { allow: true, requireMention: true, allowBots: true } },
      },
    };
    slack.channels[CTO].allowBots = true;
    this.config.bindings.unshift({ agentId: "orchestrator", match: { channel: "slack", accountId: "orchestrator" } });
    return app;
  }

  /** "openai-completions", "openai-responses" or "anthropic-messages". */
  useApi(api) {
    Object.assign(this.provider, {
      api,
      baseUrl: api === "anthropic-messages" ? this.model.url : `${this.model.url}/v1`,
    });
    if (api === "openai-responses") this.provider.models.forEach((model) => (model.reasoning = true));
  }

  /** Writes the `limits` of crewd.json. */
  setLimits(limits) {
    this.gateway.writeFile("crewd.json", { limits });
  }

  /** Serves Slack and the model over TLS as `host`, with a trusted certificate for `name`. Returns the two fronts. */
  async useTls(name = "localhost", host = "localhost") {
    const file = path.join(this.home, "rig.pem");
    this.#tls = { host, certificate: await makeCertificate(file, name) };
    const [slack, model] = await Promise.all([this.slack, this.model].map((simulator) => this.secure(simulator)));
    this.provider.baseUrl = `${this.model.origin}/v1`;
    Object.assign(this.gateway.env, { SLACK_API_URL: this.slack.url, SSL_CERT_FILE: file, NODE_EXTRA_CA_CERTS: file });
    return { slack, model };
  }

  /** After `useTls`: moves a simulator's `origin` behind a front of its own, which it returns. */
  async secure(simulator) {
    const front = this.keep(await this.makeFront(simulator.http.port, this.#tls.certificate));
    simulator.origin = `https://${this.#tls.host}:${front.port}`;
    return front;
  }

  /** As `useTls`, with HTTPS_PROXY naming a proxy that leads to both under `host`. `credentials` is "user:password". */
  async useProxy(host, credentials) {
    const fronts = await this.useTls(host, host);
    const proxy = await startProxy([fronts.slack.port, fronts.model.port]);
    this.#servers.push(proxy);
    this.gateway.env.HTTPS_PROXY = credentials ? proxy.url.replace("//", `//${credentials}@`) : proxy.url;
    return { proxy, ...fronts };
  }
}
