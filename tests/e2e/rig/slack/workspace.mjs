// What a Slack workspace holds, and the events that changes to it cause.
import { randomUUID } from "node:crypto";
import { changed } from "../wait.mjs";
import { App } from "./app.mjs";
import { fail, GUEST, isDirect, OWNER, TEAM } from "./basics.mjs";

export const isStatus = (message) =>
  ["key", "change"].some((mark) => /\/status:/.test(message.metadata?.event_payload?.[mark] ?? ""));

export class Workspace {
  apps = new Map();
  /** For a reply that has a status at its foot, the reply alone. */
  #hosts = new WeakMap();
  channels = new Map();
  /** The workspace's people. Those who are `restricted` read only the channels that they have been `invited` to. */
  people = [OWNER, GUEST];
  restricted = [];
  admins = [OWNER];
  /** Optional observer of every message a bot posts or edits. */
  onBotMessage;
  #lastMicros = 0;

  addApp(name) {
    const app = new App(name, this.apps.size + 1);
    this.apps.set(name, app);
    return app;
  }

  /**
   * Every app hears every channel; `joined: false` changes only how one is described. An id that starts with D is a
   * direct message with `user`.
   */
  addChannel(id, name, user = OWNER) {
    this.channels.set(id, { id, name, user, messages: [], byTs: new Map(), replies: new Map() });
    return id;
  }

  /** Only these people can read it from now on. */
  makePrivate(id, invited) {
    Object.assign(this.channel(id), { isPrivate: true, invited, user: invited[0] });
  }

  /** Someone joins a channel. Without the membership events, an app learns of it only by this message. */
  invite(id, user) {
    const channel = this.channel(id);
    channel.invited = [...(channel.invited ?? []), user];
    this.#broadcast(id, { type: "message", subtype: "channel_join", user, ts: this.nextTs(), text: "has joined" });
  }

  readersOf(id) {
    const { user, isPrivate, invited = [] } = this.channel(id);
    if (isDirect(id)) return [user];
    return this.people.filter((one) => invited.includes(one) || !(isPrivate || this.restricted.includes(one)));
  }

  /** A person posts; `extra` takes thread_ts, user, subtype, files and so on. */
  say(channel, text, extra = {}) {
    const { user } = this.channel(channel);
    return this.publish(channel, { user, client_msg_id: randomUUID(), text, ...extra });
  }

  /** A person begins a conversation in the agent view, where a root names itself as its thread. */
  converse(channel, text) {
    const ts = this.nextTs();
    return this.say(channel, text, { ts, thread_ts: ts });
  }

  /** The id of a person's DM. */
  directWith(user) {
    return [...this.channels.values()].find((c) => isDirect(c.id) && c.user === user)?.id ?? fail("user_not_found");
  }

  /** An app's bot posts. */
  post(app, channel, fields) {
    const bot_profile = { id: app.botId, app_id: app.appId, name: app.name, team_id: TEAM };
    return this.publish(channel, { user: app.userId, bot_id: app.botId, app_id: app.appId, bot_profile, ...fields });
  }

  publish(channelId, fields) {
    const channel = this.channel(channelId);
    const message = { type: "message", ts: this.nextTs(), team: TEAM, channel: channelId, ...fields };
    const parent = channel.byTs.get(message.thread_ts);
    if (parent) {
      message.parent_user_id = parent.user;
      if (!channel.replies.has(parent.ts)) channel.replies.set(parent.ts, []);
      channel.replies.get(parent.ts).push(message);
    } else if (message.thread_ts !== message.ts) delete message.thread_ts;
    channel.messages.push(message);
    channel.byTs.set(message.ts, message);
    if (message.bot_id) this.onBotMessage?.(message);
    this.#broadcast(channelId, message);
    return message;
  }

  /** Changes a message and emits message_changed, as an edit or a link unfurl does. */
  edit({ channel, ts }, changes) {
    const message = this.message({ channel, ts });
    const previous_message = { ...message };
    Object.assign(message, changes);
    if (isStatus(message) && !isStatus(previous_message)) this.#hosts.set(message, previous_message);
    if (message.bot_id) this.onBotMessage?.(message);
    this.#broadcastHidden(channel, { subtype: "message_changed", message: { ...message }, previous_message });
    return message;
  }

  /** Its author edits a message. Slack gives the time in whole seconds, and tells a mentioned app twice. */
  reword(message, text) {
    const edited = { user: message.user, ts: this.nextTs().replace(/\d+$/, "000000") };
    this.edit(message, { text, edited });
    for (const app of this.apps.values())
      if (text.includes(app.mention)) app.deliver(this.eventOf(message, "app_mention"));
  }

  remove({ channel: id, ts }) {
    const [channel, message] = [this.channel(id), this.message({ channel: id, ts })];
    for (const list of [channel.messages, channel.replies.get(message.thread_ts)])
      list?.splice(list.indexOf(message), 1);
    channel.byTs.delete(ts);
    this.#broadcastHidden(id, { subtype: "message_deleted", deleted_ts: ts, previous_message: message });
  }

  channel(id) {
    return this.channels.get(id) ?? fail("channel_not_found");
  }

  message({ channel, ts, timestamp }) {
    return this.channel(channel).byTs.get(ts ?? timestamp) ?? fail("message_not_found");
  }

  /** What our apps' bots have posted in the thread of `message`, oldest first. */
  botReplies(message) {
    return this.#byBots(this.channel(message.channel).replies.get(message.thread_ts ?? message.ts) ?? []);
  }

  /** The thread's status messages. Whether one is posted depends on how long the work takes, so they are kept apart. */
  statusMessages(message) {
    return (this.channel(message.channel).replies.get(message.thread_ts ?? message.ts) ?? []).filter(isStatus);
  }

  /** As botReplies, for a whole channel, its threads included. */
  botMessages(channel) {
    return this.#byBots(this.channel(channel).messages);
  }

  nextTs() {
    this.#lastMicros = Math.max(this.#lastMicros + 1, Date.now() * 1000);
    return `${Math.floor(this.#lastMicros / 1e6)}.${String(this.#lastMicros % 1e6).padStart(6, "0")}`;
  }

  /** The `message` event that tells of a stored message; `type: "app_mention"` gives its twin. */
  eventOf({ channel, ts }, type = "message") {
    return asEvent(this.channel(channel), this.message({ channel, ts }), type);
  }

  #byBots(messages) {
    const ours = [...this.apps.values()].map((app) => app.botId);
    return messages.map((m) => this.#hosts.get(m) ?? m).filter((m) => ours.includes(m.bot_id) && !isStatus(m));
  }

  #broadcastHidden(channel, fields) {
    this.#broadcast(channel, { type: "message", hidden: true, ts: this.nextTs(), ...fields });
  }

  #broadcast(channel, message) {
    for (const app of this.apps.values()) {
      app.deliver(asEvent(this.channel(channel), message, "message"));
      const mentioned = !isDirect(channel) && message.user !== app.userId && message.text?.includes(app.mention);
      if (mentioned) app.deliver(asEvent(this.channel(channel), message, "app_mention"));
    }
    changed();
  }
}

function asEvent({ id: channel, isPrivate }, message, type) {
  const metadata = message.metadata && { event_type: message.metadata.event_type };
  const kind = isDirect(channel) ? "im" : isPrivate ? "group" : "channel";
  const channel_type = type === "message" ? kind : undefined;
  return { ...message, type, channel, channel_type, event_ts: message.ts, metadata };
}
