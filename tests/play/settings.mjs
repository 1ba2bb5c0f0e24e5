// The crews, projects and services that the jobs take place among.
import fs from "node:fs";
import path from "node:path";
import { put } from "../e2e/rig/calls.mjs";
import { FORGE_TOKEN, git, makeForge } from "../e2e/rig/forge.mjs";
import { sendJson, serve } from "../e2e/rig/http.mjs";
import { startInternet } from "../e2e/rig/internet.mjs";

/** The workspaces and the handbook that `crewd init` installs, in place of the stage's own. */
export async function starterCrew(w, ...options) {
  for (const { id } of w.config.agents.list) fs.rmSync(w.workspace(id), { recursive: true });
  await w.gateway.cli("init", ...options);
}

/** The starter's board team, whose planner has the channel that is returned. */
export async function boardTeam(w) {
  const channel = w.slack.addChannel("C0RIGBRD1", "board");
  await starterCrew(w, "--board");
  for (const id of ["planner", "collector", "writer", "publisher", "reviewer", "patrol"])
    w.config.agents.list.push({ id, workspace: w.workspace(id) });
  w.bind("planner", channel);
  return channel;
}

/** The files of a checkout of OpenCrew, laid out as its guide says. */
export function openCrew(w, folder) {
  if (!folder || !fs.existsSync(path.join(folder, "workspaces")))
    throw new Error("This job needs --opencrew FOLDER, a checkout of github.com/AlexAnys/opencrew.");
  fs.cpSync(path.join(folder, "shared"), path.join(w.gateway.stateDir, "shared"), { recursive: true });
  for (const { id } of w.config.agents.list) {
    fs.rmSync(w.workspace(id), { recursive: true });
    fs.cpSync(path.join(folder, "workspaces", id), w.workspace(id), { recursive: true });
  }
}

const SHOP = {
  "package.json": `{
  "name": "shop",
  "type": "module",
  "scripts": { "test": "node --test", "dev": "node server.js" }
}
`,
  "README.md": "# Shop\n\n`npm run dev` serves the cart's total on port 3000: `/total?coupon=TEN`.\n",
  "cart.js": `const COUPONS = { TEN: 10 };
const SHIPPING = 500;

/** In cents. A coupon takes its percentage off the goods, never off shipping. */
export function total(items, coupon) {
  const goods = items.reduce((sum, item) => sum + item.price * item.count, 0);
  return Math.round((goods + SHIPPING) * (1 - (COUPONS[coupon] ?? 0) / 100));
}
`,
  "cart.test.js": `import assert from "node:assert";
import test from "node:test";
import { total } from "./cart.js";

test("adds shipping", () => assert.equal(total([{ price: 1000, count: 2 }]), 2500));
`,
  "server.js": `import http from "node:http";
import { total } from "./cart.js";

const cart = [{ price: 1000, count: 2 }];
http
  .createServer((request, response) => {
    const coupon = new URL(request.url, "http://shop").searchParams.get("coupon");
    response.end(JSON.stringify({ total: total(cart, coupon) }));
  })
  .listen(3000);
`,
};

/** ~/code/shop, with a bug, and a remote on a made-up GitHub. `api` serves its API. Returns the two folders. */
export async function shop(w, api) {
  const app = path.join(w.home, "code", "shop");
  const remote = path.join(w.home, "forge", "ada", "app.git");
  const { site } = makeForge(w, app, "https://github.com/ada/app.git");
  for (const [name, text] of Object.entries(SHOP)) put(path.join(app, name), text);
  git(w, app, "add", ".");
  git(w, app, "commit", "-m", "Add the cart");
  git(w, app, "push", remote, "main:main");
  git(w, app, "update-ref", "refs/remotes/origin/main", "main");
  await startInternet(w, { "github.com": site, ...(api && { "api.github.com": api }) });
  w.gateway.env.GH_TOKEN = FORGE_TOKEN;
  return { app, remote };
}

const NEWS = [
  ["tram", "The harbour tram opens on Monday", "Line 4 runs every eight minutes from the station to the ferry."],
  ["library", "The library stays open until ten", "The longer hours are a trial of three months."],
  ["bridge", "Mill Bridge closes for repairs", "Cars must use Quay Road for two weeks. Cyclists can still cross."],
];

/** A page of made-up news, which `web_fetch` may read. Returns its address. */
export async function newsSite(w) {
  const items = NEWS.map(([slug, title, text]) => `<h2><a href="/${slug}">${title}</a></h2><p>${text}</p>`);
  const page = `<title>Town news</title>${items.join("")}`;
  const site = w.keep(await serve((_, response) => response.writeHead(200, { "content-type": "text/html" }).end(page)));
  w.config.tools = { web: { fetch: { ssrfPolicy: { allowedHostnames: ["127.0.0.1"] } } } };
  return site.url;
}

const KINDS = "ticket comment customer article invoice team tag macro survey webhook schedule report".split(" ");
const TICKETS = [
  { id: 311, subject: "Coupon is not accepted", priority: "low", status: "open" },
  { id: 312, subject: "Charged twice for one order", priority: "urgent", status: "open" },
];

function helpdeskTool(verb, kind) {
  const field = (type, description) => ({ type, description });
  const properties = {
    id: field("integer", `The ${kind}'s number, as the helpdesk shows it. Not used when listing or creating.`),
    status: field("string", "One of open, pending and closed. When listing, only those with this status."),
    assignee: field("string", "The login of the member of staff who is responsible for it."),
    cursor: field("string", "Where the page before ended, for results that take more than one page."),
  };
  const description = `${verb[0].toUpperCase()}${verb.slice(1)} ${kind} records in the helpdesk, and return them.`;
  return { name: `${verb}_${kind}`, description, inputSchema: { type: "object", properties } };
}

/** An MCP server with sixty tools, all allowed. Returns the list of the calls that it gets. */
export async function helpdesk(w) {
  const tools = KINDS.flatMap((kind) =>
    ["list", "get", "create", "update", "delete"].map((v) => helpdeskTool(v, kind)),
  );
  const calls = [];
  const resultFor = ({ method, params }) => {
    if (method === "initialize") return { protocolVersion: "2025-06-18", capabilities: { tools: {} } };
    if (method === "tools/list") return { tools };
    if (method !== "tools/call") return undefined;
    calls.push(params);
    const ticket = { ...TICKETS.find(({ id }) => id === params.arguments.id), ...params.arguments };
    const found = { list_ticket: TICKETS, get_ticket: ticket, update_ticket: ticket }[params.name] ?? [];
    return { content: [{ type: "text", text: JSON.stringify(found) }] };
  };
  const server = await serve((request, response, body) => {
    const message = request.method === "POST" ? JSON.parse(body) : {};
    if (message.id === undefined) return response.writeHead(message.method ? 202 : 405).end();
    const result = resultFor(message);
    const answer = result ? { result } : { error: { code: -32601, message: "no such method" } };
    sendJson(response, 200, { jsonrpc: "2.0", id: message.id, ...answer });
  });
  w.config.mcp = { servers: { desk: { url: w.keep(server).url, transport: "streamable-http" } } };
  w.gateway.writeFile("crewd.json", { ladder: { mcpTools: ["desk__*"] } });
  return calls;
}
