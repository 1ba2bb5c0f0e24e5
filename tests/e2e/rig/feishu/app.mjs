// One self-built app: its bot, its long connections or its webhook, and the events that it has yet to acknowledge.
import { createCipheriv, createHash, randomBytes, randomUUID } from "node:crypto";
import { changed } from "../wait.mjs";
import { CLICK, EVENTS, idFor, SCOPES, TENANT } from "./basics.mjs";
import { decodeFrame, encodeFrame } from "./frames.mjs";

export const SERVICE = 33554678;
const RETRY_MS = [15_000, 300_000];

export class App {
  scopes = SCOPES;
  /** What it has subscribed to. */
  events = EVENTS;
  callbacks = [CLICK];
  clientConfig = { PingInterval: 120, ReconnectCount: -1, ReconnectInterval: 120, ReconnectNonce: 30 };
  sockets = new Set();
  connects = 0;
  pings = 0;
  /** Ways in which a client has broken the protocol. Each closes its socket. */
  violations = [];
  /** A longer event is sent in pieces, the last one first. */
  fragmentBytes = 4096;
  /** Optional: {url, token, key}, to which events go instead. */
  webhook;
  #unacknowledged = new Map();
  #frames = 0;

  constructor(name) {
    this.name = name;
    this.appId = idFor("cli", name, 16);
    this.appSecret = idFor("secret", name, 25);
    this.openId = idFor("ou", `bot ${name}`);
    this.botName = `${name} bot`;
  }

  /** The open_id by which this app knows a person, or an app's bot. No other app can use it. */
  idOf(who) {
    return who === this ? this.openId : idFor("ou", `${who.name ?? who} to ${this.name}`);
  }

  get awaitsAck() {
    return [...this.#unacknowledged.values()].some(({ socket }) => this.sockets.has(socket));
  }

  accept(socket) {
    this.connects += 1;
    this.sockets.add(socket);
    socket.on("error", () => {});
    socket.on("close", () => {
      this.sockets.delete(socket);
      changed();
    });
    socket.on("message", (bytes, isBinary) => {
      try {
        if (!isBinary) throw new Error("a frame was sent as text");
        this.#hear(socket, decodeFrame(bytes));
      } catch (error) {
        this.violations.push(error.message);
        socket.terminate();
      }
      changed();
    });
    changed();
  }

  /** Cuts every connection. */
  reset() {
    this.sockets.forEach((socket) => socket.terminate());
  }

  stop() {
    this.#unacknowledged.forEach(({ timer }) => clearTimeout(timer));
    this.reset();
  }

  /**
   * Resolves with the acknowledgement's answer. With no socket open the event is lost. One that is not acknowledged
   * comes again under new ids, unless it is a click.
   */
  deliver(type, event, attempt = 0) {
    if (![...this.events, ...this.callbacks].includes(type)) return undefined;
    const header = { event_id: randomUUID(), event_type: type, create_time: String(Date.now()), tenant_key: TENANT };
    const envelope = { schema: "2.0", header: { ...header, app_id: this.appId, token: this.webhook?.token }, event };
    if (this.webhook) return this.callWebhook(envelope).catch(() => undefined);
    const socket = [...this.sockets][Math.floor(Math.random() * this.sockets.size)];
    if (!socket) return undefined;
    const id = randomUUID();
    const retry = () => this.#unacknowledged.delete(id) && this.deliver(type, event, attempt + 1);
    const timer = type === CLICK || !RETRY_MS[attempt] ? undefined : setTimeout(retry, RETRY_MS[attempt]);
    const last = this.#send(socket, id, Buffer.from(JSON.stringify(envelope)));
    return new Promise((resolve) => this.#unacknowledged.set(id, { socket, timer, last, resolve }));
  }

  /** Posts it encrypted and signed, and returns {status, body}. `headers` replace the right ones. */
  async callWebhook(payload, headers = {}) {
    const [{ url, key }, iv] = [this.webhook, randomBytes(16)];
    const cipher = createCipheriv("aes-256-cbc", createHash("sha256").update(key).digest(), iv);
    const sealed = Buffer.concat([iv, cipher.update(JSON.stringify(payload)), cipher.final()]);
    const body = JSON.stringify({ encrypt: sealed.toString("base64") });
    const [timestamp, nonce] = [String(Math.floor(Date.now() / 1000)), randomUUID()];
    // Feishu does not sign the request that checks the address.
    const signed = payload.type !== "url_verification" && {
      "x-lark-request-timestamp": timestamp,
      "x-lark-request-nonce": nonce,
      "x-lark-signature": createHash("sha256").update(`${timestamp}${nonce}${key}${body}`).digest("hex"),
    };
    const all = { "content-type": "application/json", ...signed, ...headers };
    const response = await fetch(url, { method: "POST", body, headers: all });
    return { status: response.status, body: await response.json().catch(() => undefined) };
  }

  /** Returns the SeqID of the frame that was sent last. */
  #send(socket, id, payload) {
    const sum = Math.ceil(payload.length / this.fragmentBytes);
    for (let seq = sum - 1; seq >= 0; seq--) {
      const headers = { type: "event", message_id: id, sum, seq, trace_id: id };
      const piece = payload.subarray(seq * this.fragmentBytes, (seq + 1) * this.fragmentBytes);
      const ids = { SeqID: ++this.#frames, LogID: 2n ** 63n + BigInt(this.#frames), LogIDNew: id };
      socket.send(encodeFrame({ ...ids, service: SERVICE, method: 1, headers, payload: piece }));
    }
    return this.#frames;
  }

  #hear(socket, { SeqID, service, method, headers, payload }) {
    if (Number(service) !== SERVICE) throw new Error(`a frame names the service ${service}`);
    if (method === 0n) {
      this.pings += 1;
      const pong = { headers: { type: "pong" }, payload: JSON.stringify(this.clientConfig) };
      return socket.send(encodeFrame({ SeqID: 0, LogID: 0, service, method, ...pong }));
    }
    const owed = this.#unacknowledged.get(headers.message_id);
    if (!owed) return;
    if (Number(SeqID) !== owed.last || !headers.biz_rt) throw new Error("an acknowledgement is not the last frame");
    const { code, data } = JSON.parse(payload);
    owed.socket = undefined;
    if (code !== 200) return;
    clearTimeout(owed.timer);
    this.#unacknowledged.delete(headers.message_id);
    owed.resolve(data ? JSON.parse(Buffer.from(data, "base64")) : {});
  }
}
