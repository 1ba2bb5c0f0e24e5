// Discord's REST API, gateway and file host, for any number of bots.
import { WebSocketServer } from "ws";
import { sendJson, serve } from "../http.mjs";
import { changed } from "../wait.mjs";
import { DiscordError, fail } from "./basics.mjs";
import { Bot } from "./bot.mjs";
import { Community } from "./community.mjs";
import { followUp, interactionRoutes } from "./interactions.mjs";
import { readingRoutes } from "./reading.mjs";
import { writingRoutes } from "./writing.mjs";

const API = "/api/v10";
const ROUTES = Object.entries({ ...readingRoutes, ...writingRoutes, ...interactionRoutes }).map(([route, act]) => ({
  route,
  act,
  pattern: new RegExp(`^${route.replaceAll(":id", "(\\d+)").replaceAll(":text", "([^/]+)")}$`),
}));

export class Discord extends Community {
  /** Every REST call: {route, ids, query, body, files, bot, at, fault, status}. */
  calls = [];
  /** The sequence number in each heartbeat. */
  heartbeats = [];
  heartbeatMs = 41_250;
  /** How long an enforced nonce stops a repeat. */
  nonceMs = 120_000;
  nonces = new Map();
  interactionMs = 3_000;
  interactions = new Map();
  /** What only one person was shown. */
  ephemeral = [];
  /** People who take no DMs from bots. */
  closedToBots = [];
  /** For posts and for edits, in each channel. Other calls get ten times as many. */
  rate = { limit: 5, windowMs: 5_000 };
  /**
   * Optional: (call) => undefined, or a promise of one of these, or one of these:
   * {retryAfter, global} | {status} | {code} | "reset-before", which refuse the call;
   * "reset-after" | "hang-after" | "error-after", which carry it out and do not say so.
   */
  fault;
  #buckets = new Map();

  static async start() {
    const discord = new Discord();
    discord.http = await serve((...args) => discord.#route(...args).finally(changed));
    discord.origin = discord.http.url;
    new WebSocketServer({ server: discord.http.server, autoPong: false }).on("connection", (socket, request) =>
      Bot.accept(discord, socket, new URL(request.url, discord.origin)),
    );
    return discord;
  }

  /** For DISCORD_API_URL. */
  get url() {
    return this.origin + API;
  }

  get gatewayUrl() {
    return this.origin.replace("http", "ws");
  }

  close() {
    this.http.close();
  }

  botWith(token) {
    return [...this.bots.values()].find((bot) => bot.token === token);
  }

  /** `route` is as in the tables of routes, such as "POST /channels/:id/messages". */
  callsTo(route) {
    return this.calls.filter((call) => call.route === route);
  }

  /** The links to files that have been given out stop working. */
  expireLinks() {
    for (const file of this.files.values()) file.signature += 1;
  }

  async #route(request, response, bytes) {
    const url = new URL(request.url, this.origin);
    if (url.pathname.startsWith("/attachments/")) return this.#download(url, response);
    const line = `${request.method} ${decodeURIComponent(url.pathname).replace(API, "")}`;
    const { route = line, pattern, act } = ROUTES.find((one) => one.pattern.test(line)) ?? {};
    const bot = this.botWith(/^Bot (.*)/.exec(request.headers.authorization)?.[1]);
    const ids = pattern?.exec(line).slice(1) ?? [];
    const call = { route, ids, bot, query: Object.fromEntries(url.searchParams), at: performance.now() };
    Object.assign(call, await parseBody(request.headers["content-type"] ?? "", bytes).catch(() => ({})));
    this.calls.push(call);

    const page = (status) => response.writeHead((call.status = status), { "content-type": "text/html" }).end("<html>");
    const fault = (call.fault = await this.fault?.(call));
    if (fault === "reset-before") return request.socket.destroy();
    if (fault?.status) return page(fault.status);
    // Cloudflare turns other clients away.
    if (!request.headers["user-agent"]) return page(403);
    const { status, body, headers } = this.#perform(call, act);
    call.status = status;
    if (fault === "reset-after") request.socket.destroy();
    else if (fault === "error-after") page(502);
    else if (fault === "hang-after") return;
    else if (body === undefined) response.writeHead(204, headers).end();
    else sendJson(response, status, body, headers);
  }

  #perform(call, act) {
    const { route, ids, bot, fault } = call;
    if (!bot && !/ \/(webhooks|interactions)\//.test(route))
      return { status: 401, body: { code: 0, message: "401: Unauthorized" } };
    const { headers, retryAfter = fault?.retryAfter } = this.#spend(call);
    if (retryAfter) {
      const body = { message: "You are being rate limited.", retry_after: retryAfter, global: Boolean(fault?.global) };
      return { status: 429, body, headers: { ...headers, "retry-after": Math.ceil(retryAfter) } };
    }
    try {
      if (fault?.code) fail(fault.code);
      if (!call.body) fail(50109);
      const follows = route === "POST /webhooks/:id/:text" && [...this.bots.values()].some((b) => b.appId === ids[0]);
      return { status: 200, headers, body: (follows ? followUp : (act ?? fail(0)))(this, bot, call, ...ids) };
    } catch (error) {
      if (!(error instanceof DiscordError)) throw error;
      call.error = error.body.code;
      return { status: error.status, headers, body: error.body };
    }
  }

  /** Counts a call against its bucket, which is one route in one channel. */
  #spend({ route, ids, bot }) {
    const limit = this.rate.limit * (/^(POST|PATCH) .*(messages|messages\/:id|:text)$/.test(route) ? 1 : 10);
    const [key, now] = [`${bot?.id} ${route} ${ids[0]}`, Date.now()];
    if (!(this.#buckets.get(key)?.until > now)) this.#buckets.set(key, { used: 0, until: now + this.rate.windowMs });
    const bucket = this.#buckets.get(key);
    const resetAfter = (bucket.until - now) / 1000;
    const headers = {
      "x-ratelimit-bucket": Buffer.from(route).toString("hex"),
      "x-ratelimit-limit": limit,
      "x-ratelimit-remaining": Math.max(0, limit - ++bucket.used),
      "x-ratelimit-reset": bucket.until / 1000,
      "x-ratelimit-reset-after": resetAfter,
    };
    return { headers, retryAfter: bucket.used > limit ? resetAfter : undefined };
  }

  #download(url, response) {
    const file = this.files.get(url.pathname.split("/")[3]);
    if (!file || url.searchParams.get("hm") !== String(file.signature)) return response.writeHead(404).end();
    response.writeHead(200, { "content-type": file.content_type ?? "application/octet-stream" }).end(file.bytes);
  }
}

async function parseBody(type, bytes) {
  if (!bytes.length) return { body: {} };
  if (type.startsWith("application/json")) return { body: JSON.parse(bytes) };
  const form = await new Response(bytes, { headers: { "content-type": type } }).formData();
  const read = async (file) => ({ name: file.name, type: file.type, bytes: Buffer.from(await file.arrayBuffer()) });
  const files = [...form].filter(([name]) => /^files\[\d+]$/.test(name)).map(([, file]) => read(file));
  return { body: JSON.parse(form.get("payload_json") ?? "{}"), files: await Promise.all(files) };
}
