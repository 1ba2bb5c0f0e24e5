// A tenant behind Feishu's open platform: the REST API, the long connection, and the creation of an app by a scan.
import { randomUUID } from "node:crypto";
import { WebSocketServer } from "ws";
import { sendJson, serve } from "../http.mjs";
import { changed } from "../wait.mjs";
import { SERVICE } from "./app.mjs";
import { fail, FeishuError, OWNER } from "./basics.mjs";
import { readingCalls } from "./reading.mjs";
import { Tenant } from "./tenant.mjs";
import { writingCalls } from "./writing.mjs";

const TOKEN_SECONDS = 7200;
/** An answer whose members go beside `code`, and not under `data`. */
const atTop = (members) => ({ top: members });

function issueToken(feishu, app) {
  if (!app) fail(10014, "app secret invalid", 200);
  const tenant_access_token = `t-${randomUUID()}`;
  feishu.tokens.set(tenant_access_token, app);
  return atTop({ tenant_access_token, expire: TOKEN_SECONDS });
}

function issueUrl(feishu, app) {
  if (!app) fail(514, "auth failed", 200);
  const ticket = randomUUID();
  feishu.tickets.set(ticket, app);
  const URL = `${feishu.origin.replace("http", "ws")}/ws/v2?device_id=7&service_id=${SERVICE}&ticket=${ticket}`;
  return { URL, ClientConfig: app.clientConfig };
}

/** The app in `feishu.scanned` is the one that the person has made. */
function register(feishu, app, { body }) {
  if (body.action === "begin") {
    const verification_uri_complete = `${feishu.origin}/page/launcher?user_code=RIG1`;
    return atTop({ device_code: "device", verification_uri_complete, interval: 1, expires_in: 600 });
  }
  const made = body.device_code === "device" && feishu.scanned;
  if (!made) return { status: 400, ...atTop({ code: 20094, error: "authorization_pending" }) };
  const user_info = { open_id: made.idOf(OWNER), tenant_brand: "feishu" };
  return atTop({ client_id: made.appId, client_secret: made.appSecret, user_info });
}

function download(feishu, app, { query, params: [id, key] }) {
  const resource = JSON.stringify(feishu.message(id, app).content).includes(key) && feishu.resources.get(key);
  return resource?.kind === query.type ? resource.bytes : fail(234003, "File not in msg.");
}

const botInfo = (feishu, app) => atTop({ bot: { activate_status: 2, app_name: app.botName, open_id: app.openId } });
const ping = (feishu, app) => ({ pingBotInfo: { botID: app.openId, botName: app.botName } });

const WITHOUT_TOKEN = ["token", "endpoint", "register"];
const CALLS = [
  ["token", "POST auth/v3/tenant_access_token/internal", "", issueToken],
  ["endpoint", "POST /callback/ws/endpoint", "", issueUrl],
  ["register", "POST /oauth/v1/app/registration", "", register],
  ["bot", "GET bot/v3/info", "", botInfo],
  ["bot", "POST bot/v1/openclaw_bot/ping", "", ping],
  ["download", "GET im/v1/messages/*/resources/*", "im:message", download],
  ...readingCalls,
  ...writingCalls,
].map(([name, route, scope, handle]) => {
  const pattern = new RegExp(`^${route.replace(/ (?!\/)/, " /open-apis/").replaceAll("*", "([^/]+)")}$`);
  return { name, pattern, scope, handle };
});

export class Feishu extends Tenant {
  /** Every call: {name, method, path, query, body, app, fault, code}. `name` is that of its row in CALLS. */
  calls = [];
  tokens = new Map();
  tickets = new Map();
  uuids = new Map();
  cards = new Map();
  pageSize = 100;
  /** Feishu allows five in each chat. */
  postsPerSecond = Infinity;
  /** Whether a repeated uuid is answered with the first message, or with nothing. */
  repeatGivesId = false;
  /** Optional: the app that a scan of the set-up link has made. */
  scanned;
  /**
   * Optional: (call) => undefined, or a promise of one of these, or one of these:
   * {retryAfter} | {status} | {code} | "reset-before", which refuse the call;
   * "reset-after" | "hang-after" | "error-after", which carry it out and do not say so.
   */
  fault;

  static async start() {
    const feishu = new Feishu();
    feishu.http = await serve((...args) => feishu.#route(...args).finally(changed));
    feishu.origin = feishu.http.url;
    new WebSocketServer({ server: feishu.http.server }).on("connection", (socket, request) => {
      const ticket = new URL(request.url, feishu.origin).searchParams.get("ticket");
      const app = feishu.tickets.get(ticket);
      if (feishu.tickets.delete(ticket)) app.accept(socket);
      else socket.terminate();
    });
    return feishu;
  }

  close() {
    this.apps.forEach((app) => app.stop());
    this.http.close();
  }

  callsTo(name) {
    return this.calls.filter((call) => call.name === name);
  }

  personWith(app, id) {
    return this.people.find((person) => app.idOf(person) === id) ?? fail(99992361, "open_id cross app");
  }

  async #route(request, response, bytes) {
    const { pathname: path, searchParams } = new URL(request.url, this.origin);
    const row = CALLS.find(({ pattern }) => pattern.test(`${request.method} ${path}`));
    const body = parseBody(request.headers["content-type"] ?? "", bytes);
    const query = Object.fromEntries(searchParams);
    const call = { name: row?.name, method: request.method, path, query, body, size: bytes.length };
    this.calls.push(call);
    if (!row) return response.writeHead(404).end("404 page not found");
    call.params = row.pattern.exec(`${request.method} ${path}`).slice(1);
    call.app = this.#caller(call, request.headers.authorization);

    const fault = (call.fault = await this.fault?.(call));
    const sendPage = (status) => response.writeHead(status, { "content-type": "text/html" }).end("<html>error</html>");
    if (fault === "reset-before") return request.socket.destroy();
    if (fault?.status) return sendPage(fault.status);
    if (fault?.retryAfter) {
      const refusal = { code: 99991400, msg: "request trigger frequency limit" };
      return sendJson(response, 400, refusal, { "x-ogw-ratelimit-reset": fault.retryAfter });
    }
    const { status = 200, top, file } = this.#perform(row, call);
    if (fault === "reset-after") request.socket.destroy();
    else if (fault === "error-after") sendPage(500);
    else if (file) response.writeHead(200, { "content-type": "application/octet-stream" }).end(file);
    else if (fault !== "hang-after") sendJson(response, status, { code: 0, msg: "success", ...top });
  }

  #caller({ name, body }, authorization = "") {
    if (!WITHOUT_TOKEN.includes(name)) return this.tokens.get(authorization.replace("Bearer ", ""));
    const [id, secret] = name === "token" ? [body.app_id, body.app_secret] : [body.AppID, body.AppSecret];
    return [...this.apps.values()].find((app) => app.appId === id && app.appSecret === secret);
  }

  #perform({ scope, handle }, call) {
    try {
      if (call.fault?.code) fail(call.fault.code, "injected");
      if (!call.app && !WITHOUT_TOKEN.includes(call.name)) fail(99991663, "Invalid access token for authorization.");
      if (scope && !call.app.scopes.includes(scope))
        fail(99991672, `Access denied. One of the following scopes is required: [${scope}].`);
      const data = handle(this, call.app, call) ?? {};
      return Buffer.isBuffer(data) ? { file: data } : data.top ? data : atTop({ data });
    } catch (error) {
      if (!(error instanceof FeishuError)) throw error;
      call.code = error.code;
      return { status: error.status, ...atTop({ code: error.code, msg: error.message }) };
    }
  }
}

/** In a multipart form, a part that is a file is a Buffer. */
function parseBody(type, bytes) {
  if (type.includes("urlencoded")) return Object.fromEntries(new URLSearchParams(bytes.toString()));
  const boundary = /boundary="?([^";]+)/.exec(type)?.[1];
  if (!boundary) return type.includes("json") && bytes.length ? JSON.parse(bytes) : {};
  const parts = bytes.toString("latin1").split(`--${boundary}`).slice(1, -1);
  return Object.fromEntries(
    parts.map((part) => {
      const head = part.slice(0, part.indexOf("\r\n\r\n"));
      const value = Buffer.from(part.slice(head.length + 4, -2), "latin1");
      return [/ name="([^"]*)"/.exec(head)[1], /filename=|octet-stream/.test(head) ? value : value.toString()];
    }),
  );
}
