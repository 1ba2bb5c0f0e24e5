// The hosts that commands reach, and the secrets that go there.
import assert from "node:assert/strict";
import net from "node:net";
import path from "node:path";
import zlib from "node:zlib";
import { askToRun, exec, openCard, put, resultsOf, toldOf } from "../rig/calls.mjs";
import { HQ } from "../rig/crew.mjs";
import { listen, serve } from "../rig/http.mjs";
import { startInternet } from "../rig/internet.mjs";
import { visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { until } from "../rig/wait.mjs";

const KEY = "planted-acme-key-0123456789";
const answers = (text) => (request, response) => response.end(text);

/** Makes a call that takes a card, and gives that card's text and what the model is then told. */
async function approved(w, call, where, button = /^approve$/i) {
  const question = askToRun(w, call, where);
  const card = await openCard(w, question);
  click(w.slack, card, button);
  await w.answered(question);
  return { question, card: visibleText(card), told: w.model.requests.at(-1).fresh };
}

export default {
  async "a refused host is named whatever the exit code, and takes one card, for the task or always"(w) {
    const internet = await startInternet(w, { "api.acme.test": answers("acme-says-hi") });
    const fetch = (extra) => exec("curl -s https://api.acme.test | cat", extra);
    await w.start();
    const refused = await resultsOf(w, fetch());
    assert.match(refused[0], /^\(no output\)\n\[The proxy refused api\.acme\.test.*`hosts: \["api\.acme\.test"\]`/);
    assert.deepEqual(internet.tunnels, []);

    const { card, told } = await approved(w, fetch({ network: true }), refused.question);
    assert.match(card, /reach a host for this task[^]*api\.acme\.test/);
    assert.match(told, /acme-says-hi/);
    assert.deepEqual([...(await resultsOf(w, fetch(), refused.question))], ["acme-says-hi"]);
    assert.match(await toldOf(w, fetch()), /The proxy refused/);

    await approved(w, fetch({ hosts: ["API.acme.test"] }), undefined, /^always allow$/i);
    assert.equal(await toldOf(w, fetch()), "acme-says-hi");
    const grant = (await w.gateway.json("grants")).find(({ scope }) => scope === "always");
    assert.equal(grant.host, "api.acme.test");
    await w.gateway.cli("grants", "revoke", String(grant.id));
    assert.match(await toldOf(w, fetch()), /The proxy refused/);
  },

  async "a private address needs an exact entry, and the gateway's port is never reached"(w) {
    const [listed, other] = [w.keep(await serve(answers("listed"))), w.keep(await serve(answers("reached")))];
    const banner = w.keep(await listen(net.createServer((socket) => socket.end("server-speaks-first"))));
    const own = new URL(w.gatewayUrl).host;
    const hosts = [`localhost:${listed.port}`, `localhost:${banner.port}`, `*.localhost:${other.port}`, own];
    w.gateway.writeFile("crewd.json", { agents: { builder: { hosts } } });
    await w.start();
    const viaProxy = (url) => exec(`curl -s --noproxy "" ${url}`);
    const results = await resultsOf(w, [
      exec(`curl -s ${listed.url}; cat < /dev/tcp/127.0.0.1/${banner.port}`),
      viaProxy(`http://wiki.localhost:${other.port}`),
      viaProxy(`${w.gatewayUrl}/healthz`),
      exec("true", { hosts: [own] }),
      exec("true", { hosts: ["*.example.test"] }),
    ]);
    assert.equal(results[0], "listedserver-speaks-first");
    assert.match(results[1], /is not allowed[^]*The proxy refused wiki\.localhost/);
    for (const result of results.slice(2, 4)) assert.match(result, /gateway's own port/);
    assert.doesNotMatch(results[2], /`hosts/);
    assert.match(results[4], /exact names/);
  },

  async "the port that is kept from commands is the one in use, whatever is configured"(w) {
    w.gateway.env.OPENCLAW_GATEWAY_PORT = "0";
    await w.start();
    const own = await until("the port", () => /listening on http:\/\/(\S+)/.exec(w.gateway.output)?.[1], w.patience);
    const results = await resultsOf(w, [
      exec(`curl -s --noproxy "" http://${own}/healthz`),
      exec("true", { hosts: [own] }),
    ]);
    for (const result of results) assert.match(result, /gateway's own port/);
  },

  async "a secret is put in for its own hosts alone, and never comes back"(w) {
    const echo = (request, response, body) => response.end(JSON.stringify([request.url, request.headers, `${body}`]));
    const internet = await startInternet(w, { "api.acme.test": echo, "other.test": echo });
    w.gateway.env.ACME_KEY = KEY;
    const builder = { hosts: ["other.test"], secrets: { ACME_KEY: ["api.acme.test"] } };
    w.gateway.writeFile("crewd.json", { agents: { builder } });
    await w.start();
    const send = (host) => `curl -s -u "me:$ACME_KEY" -H "X-Key: $ACME_KEY" -H "Host: other.test" \
      -d "api_key=$ACME_KEY&comment=$ACME_KEY" "https://${host}/v1?key=$ACME_KEY" | rev`;
    const [bound] = await resultsOf(w, [exec(send("api.acme.test")), exec(send("other.test"))]);
    const [first, second] = internet.requests;
    const login = Buffer.from(`me:${KEY}`).toString("base64");
    assert.deepEqual(
      [first.url, first.headers["x-key"], first.headers.authorization, first.headers.host],
      [`/v1?key=${KEY}`, KEY, `Basic ${login}`, "api.acme.test"],
    );
    assert.match(first.body, new RegExp(`^api_key=${KEY}&comment=crewd-stand-in`));
    const echoed = [...bound].reverse().join("");
    assert.ok(echoed.includes("*".repeat(KEY.length)) && !echoed.includes(KEY) && !echoed.includes(login), echoed);
    assert.doesNotMatch(JSON.stringify(second), /planted/);
    assert.deepEqual([...(await resultsOf(w, exec("echo [$ACME_KEY]"), HQ))], ["[]\n"]);
  },

  async "a secret comes back in no other spelling, and follows no redirect"(w) {
    const key = "planted/acme+key:0123456789";
    const api = (request, response) => {
      const got = request.headers["x-key"];
      if (request.url === "/json") return response.end(JSON.stringify({ got }).replaceAll("/", "\\/"));
      if (request.url === "/gzip") return response.setHeader("content-encoding", "gzip").end(zlib.gzipSync(got));
      response.writeHead(307, { location: `https://other.test/?got=${encodeURIComponent(got)}` }).end();
    };
    const internet = await startInternet(w, { "api.acme.test": api, "other.test": answers("moved") });
    const local = w.keep(await serve(answers("no upgrade")));
    local.server.on("upgrade", ({ headers }, socket) =>
      socket.end(`HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\ngot ${headers["x-key"]}`),
    );
    w.gateway.env.ACME_KEY = key;
    const secrets = { ACME_KEY: ["api.acme.test", `localhost:${local.port}`] };
    w.gateway.writeFile("crewd.json", { ladder: { hosts: ["other.test"], secrets } });
    await w.start();
    const get = (route) => exec(`curl -sL --compressed -H "X-Key: $ACME_KEY" https://api.acme.test/${route}`);
    const upgrade = `exec 3<>/dev/tcp/127.0.0.1/${local.port}
      printf 'GET / HTTP/1.1\\r\\nUpgrade: websocket\\r\\nX-Key: %s\\r\\n\\r\\n' "$ACME_KEY" >&3; cat <&3`;
    const [json, gzip, moved, upgraded] = await resultsOf(w, [get("json"), get("gzip"), get("away"), exec(upgrade)]);
    assert.match(json, /^\{"got":"\*+"\}$/);
    assert.match(gzip, /its answer is compressed/);
    assert.equal(moved, "moved");
    assert.match(upgraded, /got \*+$/);
    assert.doesNotMatch(JSON.stringify(internet.requests.at(-1)), /planted/);
  },

  async "only the roles that build have the GitHub token"(w) {
    const internet = await startInternet(w, { "api.github.com": answers("ada") });
    w.gateway.env.GH_TOKEN = KEY;
    await w.start();
    const call = exec('curl -s -H "Authorization: token $GH_TOKEN" https://api.github.com/user');
    assert.match((await resultsOf(w, call, HQ))[0], /The proxy refused api\.github\.com/);
    assert.equal(await toldOf(w, call), "ada");
    assert.deepEqual(
      internet.requests.map(({ headers }) => headers.authorization),
      [`token ${KEY}`],
    );
  },

  async "a skill's key and variables reach its own API after one card"(w) {
    const api = (request, response, body) => response.end(body.includes(KEY) ? "high-tide" : "no valid key");
    const internet = await startInternet(w, { "api.tides.test": api, "other.test": api });
    const folder = path.join(w.gateway.stateDir, "skills", "tides");
    const metadata = JSON.stringify({ openclaw: { primaryEnv: "TIDE_KEY", requires: { env: ["TIDE_KEY"] } } });
    put(path.join(folder, "SKILL.md"), `---\ndescription: Reads tides\nmetadata: ${metadata}\n---\n`);
    put(path.join(folder, "ask.sh"), 'curl -s -d "{\\"api_key\\": \\"$TIDE_KEY\\"}" "${1:-$TIDE_URL}"');
    w.config.skills = { entries: { tides: { apiKey: KEY, env: { TIDE_URL: "https://api.tides.test" } } } };
    w.gateway.writeFile("crewd.json", { ladder: { hosts: ["other.test"] } });
    await w.start();
    const unbound = await toldOf(w, exec(`sh ${folder}/ask.sh https://other.test`));
    assert.match(unbound, /^no valid key\n\[TIDE_KEY holds a stand-in.*`hosts: \["other\.test"\]`/);
    const refused = await resultsOf(w, exec(`sh ${folder}/ask.sh`));
    assert.match(refused[0], /The proxy refused api\.tides\.test/);
    const { card, told } = await approved(
      w,
      exec(`sh ${folder}/ask.sh`, { hosts: ["api.tides.test"] }),
      refused.question,
    );
    assert.match(card, /api\.tides\.test with the key of the skill tides/);
    assert.match(told, /high-tide/);
    const [elsewhere] = await resultsOf(w, exec(`sh ${folder}/ask.sh https://other.test`), refused.question);
    assert.deepEqual([elsewhere, internet.requests.length], ["no valid key", 3]);
  },

  async "large bodies pass whole in both directions, through a tunnel or with TLS ended"(w) {
    const echo = (request, response, body) => (response.write(body.subarray(0, 9)), response.end(body.subarray(9)));
    await startInternet(w, { "api.acme.test": echo, "other.test": echo });
    w.gateway.env.ACME_KEY = KEY;
    w.gateway.writeFile("crewd.json", { ladder: { hosts: ["other.test"], secrets: { ACME_KEY: ["api.acme.test"] } } });
    await w.start();
    const script = `head -c 5000000 /dev/urandom > /tmp/big
      for host in api.acme.test other.test; do
        curl -s --data-binary @/tmp/big https://$host | cmp - /tmp/big && echo same
        curl -s -T - https://$host < /tmp/big | cmp - /tmp/big && echo same
      done`;
    assert.equal(await toldOf(w, exec(script, { yieldMs: 600_000 })), "same\n".repeat(4));
  },
};
