// Adding MCP servers, and signing in to them.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { askToRun, openCard, plainRequest, resultsOf, toldOf } from "../rig/calls.mjs";
import { click, Gate, OPS, until, visibleText } from "../rig/index.mjs";
import { MCP_SCRIPT, NODE } from "../rig/mcp.mjs";
import { beginLogin, protectedServer, signIn } from "../rig/oauth.mjs";

const CALL = ["wiki__say-pid"];
const saved = (w) => JSON.parse(fs.readFileSync(w.gateway.configPath, "utf8")).mcp?.servers;
const stateOf = async (w) => (await w.gateway.json("mcp", "list"))[0].state;
const refreshes = (site) => site.grants.filter((grant) => grant.grant_type === "refresh_token").length;

function filesHolding(folder, texts) {
  return fs.readdirSync(folder, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(folder, entry.name);
    if (entry.isDirectory()) return filesHolding(file, texts);
    return entry.isFile() && texts.some((text) => fs.readFileSync(file).includes(text)) ? [file] : [];
  });
}

/** The scenario gets a protected server, which the config has as "wiki". */
const withWiki = (scenario, oauth) => async (w) => {
  const site = await protectedServer();
  w.config.mcp = {
    servers: { wiki: { url: site.url, auth: "oauth", oauth, headers: { Authorization: "Bearer old" } } },
  };
  w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["*"] } });
  w.save();
  try {
    await scenario(w, site);
  } finally {
    site.close();
  }
};

export default {
  async "mcp add tries a command first, and a running gateway gets its tools"(w) {
    w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["*"] } });
    await w.start();
    const broken = await w.gateway.run(["mcp", "add", "s", "--", "no-such-program"]);
    assert.match(broken.all, /no-such-program[^]*Nothing was changed/);
    assert.equal(saved(w), undefined);
    const mark = w.gateway.mark();
    const command = [...NODE, MCP_SCRIPT, path.join(w.home, "journal")];
    assert.match(
      await w.gateway.cli("mcp", "add", "s", "--exclude", "hang,crash", "--", ...command),
      /1 tool: s__say-pid/,
    );
    await w.gateway.logged(/reload/i, mark);
    assert.match(await toldOf(w, ["s__say-pid"]), /pid-\d+/);
    assert.match(await w.gateway.cli("mcp", "list", "--probe"), /s +enabled +\/bin\/sh +1 tool/);
  },

  async "mcp add takes OpenClaw's flags, and refuses what cannot work"(w) {
    w.config.mcp = {
      servers: { off: { command: "x", enabled: false }, odd: { url: "https://a.test", auth: "basic" } },
    };
    w.save();
    const flags = "--command npx --arg -y --arg memory --env A=b=c --no-probe".split(" ");
    await w.gateway.cli("mcp", "add", "memory", ...flags);
    assert.deepEqual(saved(w).memory, { command: "npx", args: ["-y", "memory"], env: { A: "b=c" } });
    await w.gateway.cli("mcp", "add", "web", "https://a.test/k3y?k=k3y", "--header", "X-Team: a=b", "--no-probe");
    assert.deepEqual(saved(w).web.headers, { "X-Team": "a=b" });
    for (const [args, said] of [
      [["Memory", "https://a.test"], /server "memory" already/],
      [["a__b", "https://a.test"], /letters, digits/],
      [["new", "https://a.test", "--transport", "ws"], /--transport takes/],
      [["new"], /give the server's URL/],
      [["new", "--url", "a.test"], /must start with https/],
      [["new", "https://a.test", "--env", "A=b"], /either a URL/],
      [["new", "npx", "--env", "A"], /NAME=VALUE/],
    ]) {
      const { code, all } = await w.gateway.run(["mcp", "add", ...args, "--no-probe"]);
      assert.match(all, said);
      assert.notEqual(code, 0);
    }
    await w.gateway.cli("mcp", "remove", "memory");
    assert.deepEqual(
      (await w.gateway.json("mcp", "list")).map((row) => `${row.name} ${row.state} ${row.where}`.trim()),
      ["odd left out", "off disabled", "web enabled https://a.test"],
    );
  },

  "a server that wants a login is left out until it has one, whose tokens show nowhere": withWiki(async (w, site) => {
    await w.gateway.cli("mcp", "remove", "wiki");
    assert.match(await w.gateway.cli("mcp", "add", "wiki", site.url), /crewd mcp login wiki/);
    await w.launch();
    assert.doesNotMatch(JSON.stringify(await plainRequest(w)), /wiki__/);
    await w.gateway.logged(/left out: an owner has to run `crewd mcp login wiki`/);
    assert.equal(await stateOf(w), "needs login");
    assert.match((await w.gateway.run(["doctor"])).all, /"wiki" has no login/);

    const { link, back, ended } = await beginLogin(w, "wiki");
    assert.deepEqual(
      ["scope", "resource", "brand"].map((name) => link.searchParams.get(name)),
      ["read write", site.url, "1"],
    );
    assert.equal((await fetch(back.replace(/state=\w+/, "state=other"))).status, 400);
    assert.equal((await fetch(back)).status, 200);
    const { all } = await ended;
    assert.match(all, /Signed in to wiki. It has 3 tools/);
    assert.equal(await stateOf(w), "signed in");
    assert.match(await toldOf(w, CALL), /you sent \[secret\]/);

    await w.gateway.cli("backup");
    const [file, ...others] = filesHolding(w.home, site.tokens);
    assert.match(file, /\.openclaw\/credentials\/mcp\//);
    assert.deepEqual([others, fs.statSync(file).mode & 0o777], [[], 0o600]);
    assert.doesNotMatch(
      await toldOf(w, ["read", { path: file }], ["exec", { command: `cat ${file}` }]),
      /access_token/,
    );
    for (const token of site.tokens)
      assert.ok(!(all + w.gateway.output + JSON.stringify(w.model.requests)).includes(token));

    await w.gateway.cli("mcp", "logout", "wiki");
    assert.deepEqual(filesHolding(w.home, site.tokens), []);
    assert.doesNotMatch(JSON.stringify(await plainRequest(w)), /wiki__/);
  }),

  "a token is renewed once for all who need it, and a login that has ended says what to do": withWiki(
    async (w, site) => {
      await signIn(w, "wiki");
      await w.launch();
      await toldOf(w, CALL);
      site.access.clear();
      const gate = new Gate();
      site.beforeGrant = () => gate.opened;
      const told = toldOf(w, CALL);
      const probes = [1, 2].map(() => w.gateway.cli("mcp", "list", "--probe"));
      await until("a refresh", () => refreshes(site));
      await w.quiet();
      gate.open();
      await Promise.all(probes);
      assert.match(await told, /you sent/);
      assert.equal(refreshes(site), 1);
      assert.match(await toldOf(w, ["wiki__crash"]), /Add "admin" to its oauth.scope/);

      site.access.clear();
      site.beforeGrant = () => [503, {}];
      assert.match(await toldOf(w, CALL), /could not be renewed.*503/);
      site.beforeGrant = () => {};
      assert.match(await toldOf(w, CALL), /you sent/);

      for (const tokens of [site.access, site.refresh]) tokens.clear();
      assert.match(await toldOf(w, CALL), /login has ended; an owner has to run `crewd mcp login wiki`/);
      assert.equal(await stateOf(w), "needs login");
      await signIn(w, "wiki");
      assert.match(await toldOf(w, CALL), /you sent/);
    },
  ),

  "a token that is granted after its call was stopped is kept": withWiki(async (w, site) => {
    await signIn(w, "wiki");
    await w.launch();
    await toldOf(w, CALL);
    site.access.clear();
    const gate = new Gate();
    site.beforeGrant = () => gate.opened;
    const question = askToRun(w, [CALL]);
    await until("a refresh", () => refreshes(site));
    await w.command(question, "!stop");
    gate.open();
    assert.match(await toldOf(w, CALL), /you sent/);
    assert.equal(refreshes(site), 1);
  }),

  "a login is finished with --code, renewed before it runs out, and sent to no other url": withWiki(
    async (w, site) => {
      site.client.client_secret = "s3cret:of-client";
      site.lifetime = 1;
      const { link, back, ended } = await beginLogin(w, "wiki");
      assert.equal(link.searchParams.get("scope"), "read");
      assert.match((await ended).all, /cannot come back here[^]*--code/);
      const finish = async (code) => (await w.gateway.run(["mcp", "login", "wiki", "--code", code])).all;
      assert.match(await finish("wrong"), /invalid_grant/);
      assert.match(await finish(back.replace(/iss=.*/, "iss=https://other.test")), /comes from "https:\/\/other.test"/);
      assert.match(await finish(back.replace(/code=[^&]*/, "error=access_denied")), /access_denied/);
      assert.match(await finish(new URL(back).searchParams.get("code")), /Signed in/);
      assert.match(await finish(back), /not for a login that is under way/);
      assert.equal(site.grants.at(-1).authorization, `Basic ${btoa("client-1:s3cret%3Aof-client")}`);
      while (refreshes(site) === 0) await w.gateway.cli("mcp", "list", "--probe");

      await w.gateway.cli("config", "set", "mcp.servers.wiki.url", `${site.url}/other`);
      assert.equal(await stateOf(w), "needs login");
    },
    { scope: "read", redirectUrl: "https://app.example.test/back" },
  ),

  "a login asks to last where the authority offers that, and holds it to its promise of `iss`": withWiki(
    async (w, site) => {
      site.metadata.scopes_supported = ["openid", "offline_access"];
      site.metadata.authorization_response_iss_parameter_supported = true;
      const { link, back, ended } = await beginLogin(w, "wiki");
      assert.equal(link.searchParams.get("scope"), "read write offline_access");
      const nameless = await w.gateway.run(["mcp", "login", "wiki", "--code", back.replace(/&iss=.*/, "")]);
      assert.match(nameless.all, /does not say that it comes from/);
      assert.deepEqual(site.grants, []);
      await fetch(back);
      assert.match((await ended).all, /Signed in/);
    },
  ),

  "a login that waits for the browser ends when --code has finished it": withWiki(async (w) => {
    const { back, ended } = await beginLogin(w, "wiki");
    await w.gateway.cli("mcp", "login", "wiki", "--code", back);
    assert.match((await ended).all, /Signed in/);
  }),

  "a client's metadata URL stands in for registering": withWiki(
    async (w, site) => {
      Object.assign(site.metadata, { registration_endpoint: undefined, client_id_metadata_document_supported: true });
      const { link, back } = await beginLogin(w, "wiki");
      assert.equal(link.searchParams.get("client_id"), "https://app.example.test/client.json");
      assert.match(await w.gateway.cli("mcp", "login", "wiki", "--code", back), /Signed in/);
    },
    { clientMetadataUrl: "https://app.example.test/client.json", redirectUrl: "https://app.example.test/back" },
  ),

  "a login that would not be safe is not begun": withWiki(async (w, site) => {
    for (const [document, change, said] of [
      ["resource", { resource: "https://other.test/mcp" }, /meant for "https:\/\/other.test/],
      ["resource", { resource: `${site.url}-admin` }, /not for its url/],
      ["metadata", { issuer: "https://other.test" }, /calls itself/],
      ["metadata", { token_endpoint: "http://other.test/token" }, /not a public https address/],
      ["metadata", { authorization_endpoint: "file:///tmp/page" }, /not a public https address/],
      ["metadata", { code_challenge_methods_supported: ["plain"] }, /PKCE/],
      ["metadata", { registration_endpoint: undefined }, /lets no new program register/],
    ]) {
      const usual = site[document];
      site[document] = { ...usual, ...change };
      const { code, all } = await w.gateway.run(["mcp", "login", "wiki"]);
      assert.match(all, said);
      assert.equal(code, 1);
      site[document] = usual;
    }
  }),

  async "Ops adds only a URL, and only with the owner's approval"(w) {
    await w.start();
    const add = (more) => ["gateway", { action: "mcp.add", name: "wiki", ...more }];
    const unsafe = [{ command: "sh" }, { url: "http://a.test" }, { url: "https://a.test/${SLACK_BOT_TOKEN}" }];
    for (const told of await resultsOf(w, unsafe.map(add), OPS)) assert.match(told, /Give an https `url`/);
    const question = askToRun(w, [add({ url: "https://a.test/mcp", oauth: true })], OPS);
    const card = await openCard(w, question);
    assert.match(visibleText(card), /a\.test\/mcp/);
    assert.equal(saved(w), undefined);
    click(w.slack, card, /^approve$/i);
    await until("the new server", () => saved(w));
    assert.deepEqual(saved(w), { wiki: { url: "https://a.test/mcp", auth: "oauth" } });
    await w.gateway.logged(/reload/i);
    assert.match((await resultsOf(w, [["gateway", { action: "mcp.list" }]], OPS))[0], /crewd mcp login wiki/);
  },
};
