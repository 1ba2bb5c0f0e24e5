// Telegram behind its Bot API, for any number of bots.
import { sendJson, serve } from "../http.mjs";
import { changed } from "../wait.mjs";
import { TelegramError } from "./basics.mjs";
import { METHODS } from "./methods.mjs";
import { People } from "./people.mjs";

/** In a form, these hold JSON. */
const STRUCTURED = /^(allowed_updates|commands|link_preview_options|reaction|reply_markup|reply_parameters)$/;

export class Telegram extends People {
  /** Every call: {method, args, bot, at, fault, error}. */
  calls = [];
  /**
   * Optional: (call) => undefined, or a promise of one of these, or one of these:
   * {retryAfter} | {status} | {error, code} | "reset-before", which refuse the call;
   * "reset-after" | "hang-after" | "error-after", which carry it out and do not say so.
   */
  fault;
  #polls = new Set();

  static async start() {
    const telegram = new Telegram();
    telegram.http = await serve((...args) => telegram.#route(...args));
    telegram.origin = telegram.http.url;
    return telegram;
  }

  get url() {
    return this.origin;
  }

  close() {
    this.http.close();
  }

  /** Breaks the connection of every poll that is open. */
  dropPolls() {
    this.#polls.forEach((socket) => socket.destroy());
  }

  callsTo(method) {
    return this.calls.filter((call) => call.method === method);
  }

  async #route(request, response, body) {
    const url = new URL(request.url, this.url);
    const [, isFile, token, name] = /^(\/file)?\/bot([^/]+)\/(.+)$/.exec(decodeURIComponent(url.pathname)) ?? [];
    const bot = [...this.bots.values()].find((each) => each.token === token);
    if (isFile) {
      const file = bot && [...this.files.values()].find(({ path }) => path === name);
      response.writeHead(file ? 200 : 404, { "content-type": "application/octet-stream" }).end(file?.bytes);
    } else {
      const args = { ...fromForm(url.searchParams), ...parseBody(request.headers["content-type"] ?? "", body) };
      await this.#serveCall({ method: name, args, bot, at: performance.now() }, request, response);
    }
    changed();
  }

  async #serveCall(call, request, response) {
    const closed = new Promise((resolve) => response.on("close", resolve));
    this.calls.push(call);
    if (call.method === "getUpdates") {
      const { socket } = request;
      this.#polls.add(socket);
      response.on("close", () => this.#polls.delete(socket));
    }
    changed();
    const fault = (call.fault = await this.fault?.(call));
    const sendPage = (status) => response.writeHead(status, { "content-type": "text/html" }).end("<html>error</html>");
    if (fault === "reset-before") return request.socket.destroy();
    if (fault?.status) return sendPage(fault.status);
    const answer = await this.#perform(call, closed);
    if (fault === "reset-after") request.socket.destroy();
    else if (fault === "error-after") sendPage(502);
    else if (fault !== "hang-after") sendJson(response, answer.error_code ?? 200, answer);
  }

  async #perform(call, closed) {
    const { method, args, bot, fault } = call;
    try {
      if (fault?.retryAfter) {
        const retry_after = Number(fault.retryAfter);
        throw new TelegramError(429, `Too Many Requests: retry after ${retry_after}`, { retry_after });
      }
      if (fault?.error) throw new TelegramError(fault.code ?? 400, fault.error);
      if (method && !bot) throw new TelegramError(401, "Unauthorized");
      if (method === "getUpdates") return { ok: true, result: await bot.poll(args, closed) };
      if (!METHODS[method]) throw new TelegramError(404, "Not Found");
      return { ok: true, result: METHODS[method](this, bot, args) };
    } catch (error) {
      if (!(error instanceof TelegramError)) throw error;
      call.error = error.message;
      return error.body;
    }
  }
}

const fromForm = (entries) =>
  Object.fromEntries([...entries].map(([key, value]) => [key, STRUCTURED.test(key) ? JSON.parse(value) : value]));

function parseBody(contentType, body) {
  if (!body.length) return {};
  if (contentType.includes("json")) return JSON.parse(body);
  const boundary = /boundary="?([^";]+)/.exec(contentType)?.[1];
  if (!boundary) return fromForm(new URLSearchParams(body.toString()));
  return fromForm(body.toString("latin1").split(`--${boundary}`).slice(1, -1).map(readPart));
}

/** [name, text], or for a file [name, {name, bytes}]. */
function readPart(part) {
  const end = part.indexOf("\r\n\r\n");
  const head = Buffer.from(part.slice(0, end), "latin1").toString();
  const bytes = Buffer.from(part.slice(end + 4, -2), "latin1");
  const [key, name] = ["name", "filename"].map((word) => new RegExp(`[; ]${word}="?([^";\r]*)`).exec(head)?.[1]);
  return [key, name ? { name, bytes } : bytes.toString()];
}
