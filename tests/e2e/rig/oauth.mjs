// An MCP server behind OAuth, with its authorization server under /tenant. A refresh token works once.
import { createHash, randomUUID } from "node:crypto";
import { sendJson, serve } from "./http.mjs";
import { answerMcp } from "./mcp.mjs";
import { until } from "./wait.mjs";

/** Tests may change `resource`, `metadata`, `client`, `lifetime` and `beforeGrant`, and empty `access` or `refresh`. */
export async function protectedServer() {
  const codes = new Map();
  const site = await serve(async (request, response, body) => {
    const { pathname, searchParams } = new URL(request.url, site.url);
    const route = routes[pathname] ?? (() => [404, {}]);
    sendJson(response, ...(await route({ headers: request.headers, query: searchParams, body: String(body) })));
  });
  const [url, issuer] = [`${site.url}/mcp`, `${site.url}/tenant`];
  const self = {
    url,
    close: site.close,
    resource: { resource: url, authorization_servers: [issuer], scopes_supported: ["read", "write"] },
    metadata: {
      issuer,
      authorization_endpoint: `${issuer}/authorize?brand=1`,
      token_endpoint: `${issuer}/token`,
      registration_endpoint: `${issuer}/register`,
      code_challenge_methods_supported: ["S256"],
    },
    client: { client_id: "client-1" },
    lifetime: 3600,
    access: new Set(),
    refresh: new Set(),
    /** Every token that was ever granted, and every request for one. */
    tokens: [],
    grants: [],
    beforeGrant: () => {},
  };

  function isGranted(form) {
    if (form.resource !== url) return false;
    if (form.grant_type === "refresh_token") return self.refresh.delete(form.refresh_token);
    const asked = codes.get(form.code);
    const challenge = createHash("sha256").update(form.code_verifier).digest("base64url");
    return codes.delete(form.code) && asked.code_challenge === challenge && asked.redirect_uri === form.redirect_uri;
  }

  const routes = {
    "/about": () => [301, {}, { location: "/about/" }],
    "/about/": () => [200, self.resource],
    "/tenant/.well-known/openid-configuration": () => [200, self.metadata],
    "/tenant/register": () => [201, self.client],
    "/tenant/authorize"({ query }) {
      const code = `${randomUUID()}/+`;
      codes.set(code, Object.fromEntries(query));
      const answer = new URLSearchParams({ code, state: query.get("state"), iss: issuer });
      return [302, {}, { location: `${query.get("redirect_uri")}?${answer}` }];
    },
    async "/tenant/token"({ headers, body }) {
      const form = Object.fromEntries(new URLSearchParams(body));
      self.grants.push({ ...form, authorization: headers.authorization });
      const instead = await self.beforeGrant();
      if (instead) return instead;
      if (!isGranted(form)) return [400, { error: "invalid_grant" }];
      const [access_token, refresh_token] = [randomUUID(), randomUUID()];
      self.access.add(access_token);
      self.refresh.add(refresh_token);
      self.tokens.push(access_token, refresh_token);
      return [200, { access_token, refresh_token, token_type: "bearer", expires_in: self.lifetime }];
    },
    "/mcp"({ headers, body }) {
      const token = headers.authorization?.replace("Bearer ", "");
      const challenge = `Bearer error_description="a, scope=\\"wrong\\"", resource_metadata="${site.url}/about"`;
      if (!self.access.has(token)) return [401, {}, { "www-authenticate": challenge }];
      const message = JSON.parse(body || "{}");
      if (message.id === undefined) return [202, {}];
      if (message.params?.name === "crash")
        return [403, {}, { "www-authenticate": 'Bearer error="insufficient_scope", scope=admin' }];
      const told = { result: { content: [{ type: "text", text: `you sent ${token}` }] } };
      return [
        200,
        { jsonrpc: "2.0", id: message.id, ...(message.method === "tools/call" ? told : answerMcp(message)) },
      ];
    },
  };
  return self;
}

/** Starts `crewd mcp login`. `back` is where the browser is sent once the person has agreed; `ended` is the outcome. */
export async function beginLogin(w, name) {
  const command = w.gateway.open(["mcp", "login", name]);
  const link = new URL(await until("the link", () => /^http\S+(?=\n)/m.exec(command.stdout)?.[0]));
  const back = (await fetch(link, { redirect: "manual" })).headers.get("location");
  return { link, back, ended: command.ended };
}

/** A whole login, through the browser. */
export async function signIn(w, name) {
  const login = await beginLogin(w, name);
  await fetch(login.back);
  return { ...login, ...(await login.ended) };
}
