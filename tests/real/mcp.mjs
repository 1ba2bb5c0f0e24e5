// crewd with the official MCP SDK's client and authorization server, and with Claude Code. See README.md.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { randomUUID } from "node:crypto";
import { createServer } from "node:http";
import { createRequire } from "node:module";
import os from "node:os";
import path from "node:path";
import { promisify } from "node:util";
import { toldOf } from "../e2e/rig/calls.mjs";
import { listen } from "../e2e/rig/http.mjs";
import { agentOf } from "../e2e/rig/index.mjs";
import { signIn } from "../e2e/rig/oauth.mjs";
import { call, cast, closeout } from "../e2e/rig/protocol.mjs";

assert.deepEqual(Object.keys(os.networkInterfaces()), ["lo"], "run this with scripts/test-mcp");

const require = createRequire(path.join(process.env.PEERS, "index.js"));
const sdk = (file) => require(`@modelcontextprotocol/sdk/${file}.js`);
const delegation = call("delegate", { to: "builder", title: "Index", objective: "Add the index", doneWhen: "Fast" });
const crew = () => ({ cto: [delegation, "Handed over.", "The index is in."], builder: [closeout("Zebra index")] });

/** The SDK's example provider, which leaves refresh tokens out, with ones that work once. */
function rotatingProvider(resource) {
  const { DemoInMemoryAuthProvider } = sdk("examples/server/demoInMemoryOAuthProvider");
  const provider = new DemoInMemoryAuthProvider((given) => given?.href === resource);
  const exchange = provider.exchangeAuthorizationCode.bind(provider);
  const renewable = new Map();
  function withRefreshToken(tokens) {
    const refresh_token = randomUUID();
    renewable.set(refresh_token, provider.tokens.get(tokens.access_token));
    return { ...tokens, refresh_token };
  }
  provider.exchangeAuthorizationCode = async (...args) => withRefreshToken(await exchange(...args));
  provider.exchangeRefreshToken = (client, token, scopes, given) => {
    const [earlier, access_token] = [renewable.get(token), randomUUID()];
    assert.ok(renewable.delete(token) && given.href === resource && client.client_id === earlier.clientId);
    provider.tokens.set(access_token, earlier);
    return withRefreshToken({ access_token, token_type: "bearer", expires_in: 3600 });
  };
  provider.verifyAccessToken = (token) => {
    if (!provider.tokens.has(token)) throw new (sdk("server/auth/errors").InvalidTokenError)("Unknown token");
    return provider.tokens.get(token);
  };
  return provider;
}

/** An MCP server and its authorization server, on two ports. */
async function sdkServers() {
  const express = require("express");
  const [app, authApp] = [express().use(express.json()), express()];
  const [site, authority] = [await listen(createServer(app)), await listen(createServer(authApp))];
  const url = `${site.url}/mcp`;
  const router = sdk("server/auth/router");
  const provider = rotatingProvider(url);
  const options = { provider, issuerUrl: new URL(authority.url), scopesSupported: ["mcp:tools"] };
  authApp.use(router.mcpAuthRouter(options));
  const oauthMetadata = router.createOAuthMetadata(options);
  app.use(router.mcpAuthMetadataRouter({ ...options, oauthMetadata, resourceServerUrl: new URL(url) }));
  const guard = sdk("server/auth/middleware/bearerAuth").requireBearerAuth({
    verifier: provider,
    requiredScopes: ["mcp:tools"],
    resourceMetadataUrl: router.getOAuthProtectedResourceMetadataUrl(new URL(url)),
  });
  app.all("/mcp", guard, async (request, response) => {
    const server = new (sdk("server/mcp").McpServer)({ name: "wiki", version: "1" });
    server.registerTool("scopes", {}, ({ authInfo }) => ({
      content: [{ type: "text", text: `may ${authInfo.scopes}` }],
    }));
    const transport = new (sdk("server/streamableHttp").StreamableHTTPServerTransport)({});
    await server.connect(transport);
    await transport.handleRequest(request, response, request.body);
  });
  return { url, provider, close: () => [site, authority].forEach((each) => each.close()) };
}

export default {
  async "crewd signs in at the SDK's authorization server, and renews its token"(w) {
    const { url, provider, close } = await sdkServers();
    try {
      w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["*"] } });
      w.save();
      assert.match(await w.gateway.cli("mcp", "add", "wiki", url), /needs a login/);
      await w.launch();
      assert.match((await signIn(w, "wiki")).all, /Signed in to wiki. It has 1 tool/);
      for (let round = 0; round < 3; round++) {
        assert.equal(await toldOf(w, ["wiki__scopes"]), "may mcp:tools");
        provider.tokens.clear();
      }
    } finally {
      close();
    }
  },

  async "the SDK's client asks, follows and searches"(w) {
    cast(w, crew());
    await w.start();
    const client = new (sdk("client/index").Client)({ name: "editor", version: "1" });
    const server = { command: w.gateway.kind.argv[0], args: ["mcp", "serve"], env: w.gateway.env };
    await client.connect(new (sdk("client/stdio").StdioClientTransport)(server));
    try {
      assert.equal((await client.listTools()).tools.length, 6);
      const use = async (name, args) => (await client.callTool({ name, arguments: args })).content[0].text;
      let told = await use("ask", { agent: "cto", message: "Speed up the search" });
      const [, thread] = /\[thread (\S+)\]/.exec(told);
      while (!told.includes("has finished")) told += await use("follow", { thread });
      assert.match(told, /Handed over[^]*The index is in/);
      assert.match(await use("search", { query: "zebra" }), /"kind":"closeout"/);
    } finally {
      await client.close();
    }
  },

  async "Claude Code adds the crew, and uses it"(w) {
    cast(w, crew());
    const playCrew = w.model.script;
    w.model.script = (request) => {
      if (!request.all.includes("editor-request")) return agentOf(request) ? playCrew(request) : { text: "Title" };
      const told = request.results.at(-1)?.text ?? "";
      const thread = /\[thread (\S+)\]/.exec(told)?.[1];
      if (!told) return call("mcp__crew__ask", { agent: "cto", message: "Speed up the search" });
      if (told.includes("still at work")) return call("mcp__crew__follow", { thread });
      return thread ? call("mcp__crew__search", { query: "zebra" }) : { text: `Found ${told}` };
    };
    await w.start();
    const env = { ...w.gateway.env, ANTHROPIC_BASE_URL: w.model.url, CLAUDE_CODE_OAUTH_TOKEN: "made-up-login" };
    async function claude(...args) {
      const running = promisify(execFile)(path.join(process.env.PEERS, "node_modules/.bin/claude"), args, {
        env,
        cwd: w.home,
      });
      running.child.stdin.end();
      return (await running).stdout;
    }
    await claude("mcp", "add", "crew", "--", w.gateway.kind.argv[0], "mcp", "serve");
    assert.match(await claude("mcp", "list"), /crew: .*Connected/);
    assert.match(await claude("-p", "editor-request", "--allowedTools", "mcp__crew"), /Found [^]*Zebra index/);
  },
};
