// One application and its bot: its ids, its token, and its sessions on the gateway.
import { randomUUID } from "node:crypto";
import { changed } from "../wait.mjs";
import { AppFlag, Intent } from "./basics.mjs";
import { guildJson } from "./views.mjs";

const FRAMES_PER_MINUTE = 120;
const send = (socket, frame) => socket.silent || socket.send(JSON.stringify({ d: null, s: null, t: null, ...frame }));

function intentFor(name, data) {
  if (name.startsWith("MESSAGE_")) return data.guild_id ? Intent.guildMessages : Intent.directMessages;
  return /^(GUILD|CHANNEL|THREAD)_/.test(name) ? Intent.guilds : 0;
}

export class Bot {
  /** The privileged intents that the developer portal allows. */
  flags = AppFlag.content;
  /** Those of its latest session. */
  intents = 0;
  /** Its slash commands. */
  commands = [];
  identifies = 0;
  resumes = 0;
  /** How many more identifies the day allows. One more resets the token. */
  remaining = 1000;
  /** The codes with which sockets were closed, by either side. */
  closes = [];
  /** Optional: (op) => the code with which to close instead of taking an identify or a resume. */
  refuse;
  /** {id, socket, intents, events}. One without a socket collects events until it is resumed. */
  sessions = new Map();
  #discord;

  constructor(discord, name, number) {
    this.#discord = discord;
    this.name = name;
    this.id = `13000000000000000${String(number).padStart(2, "0")}`;
    // Older applications have an id that is not their bot's.
    this.appId = `14000000000000000${String(number).padStart(2, "0")}`;
    this.token = `${Buffer.from(this.id).toString("base64url")}.GrigAA.rig-${name}-discord-secret-0123456789`;
    this.mention = `<@${this.id}>`;
  }

  get sockets() {
    return new Set([...this.sessions.values()].flatMap((session) => session.socket ?? []));
  }

  get connects() {
    return this.identifies + this.resumes;
  }

  get guilds() {
    return [...this.#discord.guilds.values()].filter((guild) => guild.members.has(this.id));
  }

  /** Greets a new socket, which belongs to no bot until it has shown a token. */
  static accept(discord, socket, url) {
    socket.on("error", () => {});
    if (url.searchParams.get("v") !== "10") return socket.close(4012, "Invalid API version.");
    // A client that misses its heartbeats is thrown out.
    const overdue = setTimeout(() => socket.close(4009, "Session timed out."), discord.heartbeatMs * 1.5 + 20_000);
    socket.on("close", () => clearTimeout(overdue));
    let times = [];
    socket.on("message", (data) => {
      if (socket.silent) return;
      times = [...times.filter((time) => time > Date.now() - 60_000), Date.now()];
      if (times.length > FRAMES_PER_MINUTE) return socket.close(4008, "Rate limited.");
      const { op, d } = JSON.parse(data);
      if (op === 1) {
        overdue.refresh();
        discord.heartbeats.push(d);
        if (!socket.ignoresHeartbeats) send(socket, { op: 11 });
      } else if (op === 2 || op === 6) {
        const bot = discord.botWith(d.token.replace(/^Bot /, ""));
        if (socket.session) socket.close(4005, "Already authenticated.");
        else if (bot) bot.#admit(socket, op, d, url);
        else socket.close(4004, "Authentication failed.");
      } else if (!socket.session) socket.close(4003, "Not authenticated.");
      changed();
    });
    socket.on("ping", (data) => socket.silent || socket.pong(data));
    send(socket, { op: 10, d: { heartbeat_interval: discord.heartbeatMs } });
  }

  dispatch(name, data) {
    const needed = intentFor(name, data);
    for (const session of this.sessions.values()) if ((session.intents & needed) === needed) emit(session, name, data);
  }

  /** The open sockets stay open but carry nothing, pongs included, as after a NAT timeout. */
  silence() {
    this.sockets.forEach((socket) => (socket.silent = true));
  }

  /** Sends a frame that is no event: op 1 asks for a heartbeat, 7 for a resume, and 9 for a new session. */
  signal(op, d = null) {
    this.sockets.forEach((socket) => send(socket, { op, d }));
    if (op === 9 && !d) this.sessions.clear();
  }

  /** Drops every socket: with a close code, or with no handshake at all. */
  reset(code) {
    for (const session of this.sessions.values()) {
      if (code) session.socket?.close(code);
      else session.socket?.terminate();
      session.socket = undefined;
    }
    if ([4007, 4009].includes(code)) this.sessions.clear();
  }

  /** As after some minutes away: nothing can be resumed, and what was collected is lost. */
  expire() {
    this.reset();
    this.sessions.clear();
  }

  #admit(socket, op, d, url) {
    socket.on("close", (code) => {
      this.closes.push(code);
      const { session } = socket;
      if (session?.socket === socket) session.socket = undefined;
      if (session && !socket.silent && [1000, 1001].includes(code)) this.sessions.delete(session.id);
      changed();
    });
    if (op === 2) {
      this.identifies += 1;
      if (--this.remaining < 0) this.token = randomUUID();
    }
    const refusal = this.refuse?.(op);
    if (refusal) socket.close(refusal);
    else if (op === 2) this.#identify(socket, d);
    else this.#resume(socket, d, url);
  }

  #identify(socket, { intents, properties }) {
    if (!Number.isInteger(intents) || !properties) return socket.close(4013, "Invalid intent(s).");
    if (Object.entries(AppFlag).some(([name, flag]) => intents & Intent[name] && !(this.flags & flag)))
      return socket.close(4014, "Disallowed intent(s).");
    // Sessions that nobody came back for would collect events without end.
    for (const { id, socket } of this.sessions.values()) if (!socket) this.sessions.delete(id);
    const session = (socket.session = { id: randomUUID().replaceAll("-", ""), socket, intents, events: [] });
    this.sessions.set(session.id, session);
    this.intents = intents;
    emit(session, "READY", {
      v: 10,
      user: this.user,
      guilds: this.guilds.map(({ id }) => ({ id, unavailable: true })),
      session_id: session.id,
      resume_gateway_url: `${this.#discord.gatewayUrl}/resume`,
      application: { id: this.appId, flags: this.flags },
      private_channels: [],
    });
    if (intents & Intent.guilds)
      for (const guild of this.guilds) emit(session, "GUILD_CREATE", guildJson(this.#discord, guild, this));
  }

  #resume(socket, { session_id, seq }, url) {
    const session = this.sessions.get(session_id);
    if (!session || !url.pathname.startsWith("/resume")) return send(socket, { op: 9, d: false });
    if (!Number.isInteger(seq) || seq > session.events.length) return socket.close(4007, "Invalid seq.");
    session.socket?.terminate();
    Object.assign(session, { socket });
    socket.session = session;
    this.resumes += 1;
    for (const frame of session.events.slice(seq)) if (frame.t !== "RESUMED") send(socket, frame);
    emit(session, "RESUMED", {});
  }
}

function emit(session, t, data) {
  const frame = { op: 0, t, s: session.events.length + 1, d: structuredClone(data) };
  session.events.push(frame);
  if (session.socket) send(session.socket, frame);
}
