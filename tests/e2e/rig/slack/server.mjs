// A workspace behind Slack's Web API and Socket Mode, for any number of apps.
import { randomUUID } from "node:crypto";
import { WebSocketServer } from "ws";
import { sendJson, serve } from "../http.mjs";
import { changed } from "../wait.mjs";
import { fail, isDirect, SCOPES, SlackError } from "./basics.mjs";
import { download, fileMethods, upload } from "./files.mjs";
import { readingMethods } from "./reading.mjs";
import { Workspace } from "./workspace.mjs";
import { writingMethods } from "./writing.mjs";

const OPEN_SOCKET = "apps.connections.open";
const METHODS = {
  ...readingMethods,
  ...writingMethods,
  ...fileMethods,
  [OPEN_SOCKET]: (slack, app) => ({
    url: `${slack.origin.replace("http", "ws")}/link/?ticket=${randomUUID()}&app=${app.name}`,
  }),
};
const IGNORES_JSON = /^(conversations\.(info|list|members|replies)|users\.|bots\.|files\.(info|getUpload))/;

export class Slack extends Workspace {
  /** Every Web API call: {method, args, app, at, fault, error}. */
  calls = [];
  scopes = SCOPES;
  pageSize = 100;
  files = new Map();
  /** Optional: the origin to which a download is sent on, as on Enterprise Grid. */
  fileOrigin;
  /** Optional: the workspaces of an install for a whole organisation. A channel's `team` says which it is in. */
  teams;
  /** The time zones in people's profiles, by user id. */
  zones = {};
  /** Home tabs by user id. */
  homeTabs = new Map();
  /** What only one person was shown. */
  ephemeral = [];
  /**
   * Optional: (call) => undefined, or a promise of one of these, or one of these:
   * {retryAfter} | {status} | {error} | "reset-before", which refuse the call;
   * "reset-after" | "hang-after" | "error-after", which carry it out and do not say so.
   */
  fault;

  static async start() {
    const slack = new Slack();
    slack.http = await serve((...args) => slack.#route(...args));
    slack.origin = slack.http.url;
    new WebSocketServer({ server: slack.http.server, autoPong: false }).on("connection", (socket, request) =>
      slack.apps.get(new URL(request.url, slack.url).searchParams.get("app")).accept(socket),
    );
    return slack;
  }

  get url() {
    return `${this.origin}/api/`;
  }

  stop() {
    this.apps.forEach((app) => app.stop());
    this.http.close();
  }

  callsTo(method) {
    return this.calls.filter((call) => call.method === method);
  }

  async #route(request, response, body) {
    const url = new URL(request.url, this.url);
    const [, area, name, detail] = url.pathname.split("/");
    const token = request.headers.authorization?.replace("Bearer ", "");
    if (area === "api") await this.#serveCall(name, token, url, request, response, body.toString());
    else if (area === "files-pri" && this.fileOrigin && !url.search)
      response.writeHead(302, { location: `${this.fileOrigin}${url.pathname}?origin_team=1` }).end();
    else if (area === "files-pri") download(this, name, this.#appWith("botToken", token), response);
    else if (area === "upload") upload(this, name, body, response);
    else if (area === "commands") {
      this.ephemeral.push({ ...JSON.parse(body), channel: name, user: detail });
      response.end("ok");
    } else response.writeHead(404).end();
    changed();
  }

  #appWith(kind, token) {
    return [...this.apps.values()].find((app) => app[kind] === token);
  }

  async #serveCall(method, token, url, request, response, body) {
    let args;
    try {
      args = {
        ...Object.fromEntries(url.searchParams),
        ...parseArguments(method, request.headers["content-type"] ?? "", body),
      };
    } catch {
      return sendJson(response, 200, { ok: false, error: "invalid_json" });
    }
    const app =
      method === OPEN_SOCKET ? this.#appWith("appToken", token) : this.#appWith("botToken", token ?? args.token);
    const call = { method, args, app, at: performance.now() };
    this.calls.push(call);
    const fault = (call.fault = await this.fault?.(call));
    const sendPage = (status) => response.writeHead(status, { "content-type": "text/html" }).end("<html>error</html>");
    if (fault === "reset-before") return request.socket.destroy();
    if (fault?.retryAfter)
      return sendJson(response, 429, { ok: false, error: "ratelimited" }, { "retry-after": fault.retryAfter });
    if (fault?.status) return sendPage(fault.status);
    const result = this.#perform(call);
    if (fault === "reset-after") request.socket.destroy();
    else if (fault === "error-after") sendPage(500);
    else if (fault !== "hang-after") sendJson(response, 200, result, { "x-oauth-scopes": this.scopes.join(",") });
  }

  #perform(call) {
    const { method, args, app, fault } = call;
    try {
      if (fault?.error) fail(fault.error);
      const needed = scopesNeeded(method, args, this.channels.get(args.channel)).find(
        (scope) => !this.scopes.includes(scope),
      );
      if (needed) fail("missing_scope", { needed, provided: this.scopes.join(",") });
      return { ok: true, ...(METHODS[method] ?? fail("unknown_method"))(this, app ?? fail("invalid_auth"), args) };
    } catch (error) {
      if (!(error instanceof SlackError)) throw error;
      call.error = error.message;
      return { ok: false, error: error.message, ...error.details };
    }
  }
}

/** Only the scopes that users' apps commonly lack are checked. */
function scopesNeeded(method, args, channel) {
  if (args.username || args.icon_emoji || args.icon_url) return ["chat:write.customize"];
  if (method === "conversations.open") return ["im:write"];
  if (method.startsWith("reactions.")) return ["reactions:write"];
  if (method.startsWith("files.")) return [method === "files.info" ? "files:read" : "files:write"];
  if (method.startsWith("conversations.") && isDirect(args.channel ?? ""))
    return [/history|replies/.test(method) ? "im:history" : "im:read"];
  if (/^conversations\.(info|members)$/.test(method) && channel?.isPrivate) return ["groups:read"];
  return (args.types ?? "")
    .split(",")
    .filter((type) => type.endsWith("im"))
    .map((type) => `${type}:read`);
}

function parseArguments(method, contentType, body) {
  if (contentType.includes("json")) return IGNORES_JSON.test(method) || !body ? {} : JSON.parse(body);
  const args = Object.fromEntries(new URLSearchParams(body));
  for (const key of ["blocks", "metadata", "chunks", "files", "view"]) if (args[key]) args[key] = JSON.parse(args[key]);
  return args;
}
