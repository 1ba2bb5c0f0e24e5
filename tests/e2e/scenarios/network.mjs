// TLS, proxies and connections.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { Chat, PLATFORMS } from "../rig/chat.mjs";
import { CTO, forEach, onLinux, until } from "../rig/index.mjs";
import { closeIdle, idleAt } from "../rig/tls.mjs";

export default {
  async "everything works over TLS, on pooled connections"(w) {
    const fronts = await w.useTls();
    const root = await w.warmUp();
    for (let i = 0; i < 12; i++) await w.answered(w.followUp(root));
    assert.ok(fronts.model.attempts <= 3, `${fronts.model.attempts} connections to the model`);
    assert.ok(fronts.slack.attempts < w.slack.calls.length - 5, `${fronts.slack.attempts} connections to Slack`);
  },

  ...forEach(
    Object.fromEntries(PLATFORMS.map((name) => [name, name])),
    (name) => `after a rest, sessions are resumed and the post waits for no handshake (${name})`,
    async (w, name) => {
      const { model } = await w.useTls();
      const chat = await Chat.open(w, name, { tls: true });
      const { front } = chat;
      await chat.start();
      await chat.answeredOnce(chat.ask(chat.desks.cto));
      [front, model].forEach(closeIdle);
      const rested = [front.links.length, model.links.length];

      const gate = w.holdModel();
      const question = chat.ask(chat.desks.cto);
      await w.modelSaw(question);
      await until("connections for the post and a sign of work", () => idleAt(front).length >= 2);
      // The model may think for longer than a server keeps them.
      closeIdle(front);
      await until("their successors", () => idleAt(front).length >= 2);
      const ready = front.links.length;
      gate.open();
      await chat.answered(question);

      assert.deepEqual(
        front.links.slice(ready).filter(({ used }) => used),
        [],
      );
      const later = [...front.links.slice(rested[0]), ...model.links.slice(rested[1])];
      assert.deepEqual(
        later.filter(({ resumed }) => !resumed),
        [],
      );
    },
  ),

  async "a turn on Discord looks nothing up before it asks the model"(w) {
    const chat = await Chat.open(w, "discord");
    await chat.start();
    await w.quiet();
    const before = chat.venue.calls.length;
    w.holdModel();
    await w.modelSaw(chat.ask(chat.desks.cto, { user: chat.venue.guest }));
    const reads = chat.venue.calls.slice(before).filter(({ route }) => route.startsWith("GET"));
    assert.deepEqual(
      reads.map(({ route }) => route),
      [],
    );
  },

  async "a server that has forgotten its sessions is checked anew"(w) {
    const { model } = await w.useTls();
    await w.warmUp();
    model.server.setTicketKeys(randomBytes(48));
    closeIdle(model);
    await w.answeredOnce(w.ask(CTO));
    assert.equal(model.links.at(-1).resumed, false);
  },

  ...forEach(
    {
      "names another host": (w) => w.useTls("elsewhere.test"),
      async "nobody vouches for"(w) {
        const fronts = await w.useTls();
        delete w.gateway.env.SSL_CERT_FILE;
        delete w.gateway.env.NODE_EXTRA_CA_CERTS;
        return fronts;
      },
    },
    (flaw) => `no token is sent to a server whose certificate ${flaw}`,
    async (w, arrange) => {
      const fronts = await arrange(w);
      await w.startUnconnected();
      await until("attempt to connect", () => fronts.slack.attempts);
      await w.gateway.logged(/certificate/i);
      await w.quiet();
      assert.equal(w.slack.calls.length, 0);
    },
  ),

  async "NODE_EXTRA_CA_CERTS is trusted, and a certificate file that cannot be read is named"(w) {
    await w.useTls();
    w.gateway.env.SSL_CERT_FILE = `${w.home}/gone.pem`;
    await w.warmUp();
    const named = /SSL_CERT_FILE is not used: .*gone.pem: No such file/;
    await w.gateway.logged(named);
    assert.match((await w.gateway.run(["doctor"])).stdout, named);
  },

  async "HTTPS_PROXY carries the Web API, the socket and the model, with its password"(w) {
    // A reserved name that only the proxy knows, and leads to loopback.
    const { proxy, slack, model } = await w.useProxy("rig.test", "crew:proxy-password");
    await w.warmUp();
    for (const front of [slack, model]) {
      await until(
        "every connection coming through the proxy",
        () => front.attempts === proxy.tunnels.filter(({ port }) => port === front.port).length,
      );
    }
    assert.ok(proxy.tunnels.every(({ authorization }) => authorization === `Basic ${btoa("crew:proxy-password")}`));
    assert.doesNotMatch(w.gateway.output, /proxy-password/);
  },

  async "a server on this machine is reached without the proxy"(w) {
    const { proxy } = await w.useProxy("localhost");
    await w.warmUp();
    assert.deepEqual(proxy.tunnels, []);
  },

  ...onLinux({
    async "a low soft limit on open files does not limit the turns that wait on the model"(w) {
      w.gateway.kind = { ...w.gateway.kind, argv: ["prlimit", "--nofile=48:", ...w.gateway.kind.argv] };
      w.config.agents.defaults.maxConcurrent = 60;
      await w.start();
      const gate = w.holdModel();
      const questions = Array.from({ length: 60 }, () => w.ask(CTO));
      for (const question of questions) await w.modelSaw(question);
      gate.open();
      await w.answeredOnce(questions);
    },
  }),

  async "a pooled connection that the server has closed costs no answer"(w) {
    await w.warmUp();
    for (const { http } of [w.slack, w.model]) http.server.closeIdleConnections();
    await w.answeredOnce(w.ask(CTO));
  },
};
