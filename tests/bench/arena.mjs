// A world in which any kind of gateway can run. It needs the namespace that apart.mjs makes.
import { once } from "node:events";
import path from "node:path";
import tls from "node:tls";
import { agentOf } from "../e2e/rig/crew.mjs";
import { visibleText } from "../e2e/rig/slack/basics.mjs";
import { makeCertificate } from "../e2e/rig/tls.mjs";
import { until } from "../e2e/rig/wait.mjs";
import { World } from "../e2e/rig/world.mjs";
import { PeerGateway } from "./peers/gateway.mjs";

const [SLACK, MODEL] = ["slack.com", "model.slack.com"];

export class Arena extends World {
  handshakes = 0;

  static async create(kind) {
    const w = await super.create(kind);
    if (kind.files) w.gateway = new PeerGateway(kind, w.home);
    return w;
  }

  /** Serves the Web API and the model over TLS on port 443. The socket stays plain: ZeroClaw's trusts no added root. */
  async usePublicNames() {
    const file = path.join(this.home, "authority.pem");
    await makeCertificate(file, "authority");
    const issued = ["-CA", file, "-CAkey", `${file}.key`, "-addext", "basicConstraints=critical,CA:FALSE"];
    const certificate = await makeCertificate(path.join(this.home, "server.pem"), SLACK, issued);
    const front = tls.createServer({ ...certificate, noDelay: true }, (client) => {
      this.handshakes += 1;
      (client.servername === SLACK ? this.slack : this.model).http.server.emit("connection", client);
    });
    await once(this.keep(front).listen({ port: 443, host: "127.0.0.1", backlog: 4096 }), "listening");
    this.provider.baseUrl = `https://${MODEL}/v1`;
    const env = { SLACK_API_URL: `https://${SLACK}/api/`, SSL_CERT_FILE: file, NODE_EXTRA_CA_CERTS: file };
    Object.assign(this.gateway.env, env);
  }

  /** Where a person would look for an answer: in the thread, or in the channel if the gateway starts no threads. */
  #posts(question) {
    if (!this.gateway.kind.startsNoThreads) return this.slack.botReplies(question);
    return this.slack.botMessages(question.channel).filter(({ ts }) => ts > question.ts);
  }

  repliesWith(question, text = question.ans) {
    return this.#posts(question).filter((post) => visibleText(post).includes(text));
  }

  notice(question) {
    const find = () => this.#posts(question).find((post) => !/ans-\d/.test(visibleText(post)));
    return until(`notice for ${question.ask}`, find, this.patience);
  }

  /** What the gateway printed and called, to tell its own failure from one of the simulators or of its adapter. */
  account() {
    const calls = [
      ...this.slack.calls.map(({ at, method, args, fault, error }) => [at, method, args.text, fault, error]),
      ...this.model.requests.map((request) => [request.at, "model", agentOf(request), request.fresh.slice(-200)]),
    ].sort(([a], [b]) => a - b);
    const lines = calls.map(([at, ...facts]) => `${at.toFixed(1)} ${JSON.stringify(facts.filter(Boolean))}`);
    return [this.gateway.output, ...lines, ...this.model.rejected].join("\n");
  }
}
