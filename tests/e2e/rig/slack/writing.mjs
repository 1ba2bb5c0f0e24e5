// The Web API methods that change something. Each is (slack, app, args) => the answer's fields.
import { fail, isDirect } from "./basics.mjs";

/** Slack cuts longer `text` into several messages. */
const PIECES = /[^]{1,4000}$|[^]{1,3999}\n|[^]{1,4000}/gu;

const fits = (text, most) => text === undefined || (text.length > 0 && text.length <= most);
const isValidButton = (b) => fits(b.text.text, 75) && fits(b.value, 2_000) && fits(b.action_id, 255);

function areDistinct(ids) {
  const given = ids.filter(Boolean);
  return new Set(given).size === given.length;
}

function isValidBlock({ type, block_id, text, elements }) {
  if (!fits(block_id, 255)) return false;
  if (type === "section") return fits(text?.text, 3_000);
  if (type === "header") return fits(text.text, 150);
  if (type !== "actions") return true;
  return fits(elements, 25) && elements.every(isValidButton) && areDistinct(elements.map((e) => e.action_id));
}

const areValid = (blocks, most) =>
  blocks.length <= most && blocks.every(isValidBlock) && areDistinct(blocks.map((block) => block.block_id));

function content({ text, markdown_text: markdown, blocks }) {
  if (markdown && (text || blocks)) fail("markdown_text_conflict");
  if (!text && !markdown && !blocks?.length) fail("no_text");
  const markdownBlocks = (blocks ?? []).filter((b) => b.type === "markdown");
  if (markdownBlocks.reduce((n, b) => n + b.text.length, markdown?.length ?? 0) > 12_000) fail("msg_too_long");
  if (blocks && !areValid(blocks, 50)) fail("invalid_blocks");
  return { text: (markdown ?? text ?? "").slice(0, 40_000), blocks: blocks?.length ? blocks : undefined };
}

function post(slack, app, { channel, thread_ts, username, icon_emoji, icon_url, metadata }, fields) {
  const icons = icon_emoji || icon_url ? { emoji: icon_emoji, image_48: icon_url } : undefined;
  const kept = /^\w+$/.test(metadata?.event_type ?? "") ? metadata : undefined;
  return slack.post(app, channel, { thread_ts, username, icons, metadata: kept, ...fields });
}

function change(slack, args, changes) {
  const message = slack.edit(args, { ...changes, ...(args.metadata && { metadata: args.metadata }) });
  return { channel: message.channel, ts: message.ts, text: message.text, message };
}

const streamed = ({ markdown_text = "", chunks = [] }) =>
  markdown_text + chunks.map((chunk) => (chunk.type === "markdown_text" ? chunk.text : "")).join("");

function append(slack, args, changes) {
  const message = slack.message(args);
  if (message.streaming_state !== "in_progress") fail("message_not_in_streaming_state");
  return change(slack, args, { text: message.text + streamed(args), ...changes });
}

function react(slack, app, args, adding) {
  const message = slack.message(args);
  if (!args.name || args.name.startsWith(":")) fail("invalid_name");
  const all = message.reactions ?? [];
  const others = all.filter(({ name, users }) => name !== args.name || users[0] !== app.userId);
  if (adding && others.length < all.length) fail("already_reacted");
  if (!adding && others.length === all.length) fail("no_reaction");
  message.reactions = adding ? [...all, { name: args.name, users: [app.userId], count: 1 }] : others;
  return {};
}

export const writingMethods = {
  "conversations.open": (slack, app, { users }) => ({ channel: { id: slack.directWith(users) } }),
  "chat.postMessage"(slack, app, asked) {
    const args = asked.channel?.startsWith("U") ? { ...asked, channel: slack.directWith(asked.channel) } : asked;
    const { text, blocks } = content(args);
    const pieces = args.text && !blocks ? text.match(PIECES) : [text];
    const message = pieces.map((piece) => post(slack, app, args, { text: piece, blocks })).at(-1);
    return { channel: args.channel, ts: message.ts, message };
  },
  "chat.update"(slack, app, args) {
    if (args.text?.length > 4_000) fail("msg_too_long");
    if (slack.message(args).bot_id !== app.botId) fail("cant_update_message");
    return change(slack, args, content(args));
  },
  "chat.delete"(slack, app, args) {
    if (slack.message(args).bot_id !== app.botId) fail("cant_delete_message");
    slack.remove(args);
    return { channel: args.channel, ts: args.ts };
  },
  "chat.postEphemeral"(slack, app, args) {
    slack.ephemeral.push({ channel: slack.channel(args.channel).id, user: args.user, ...content(args) });
    return { message_ts: slack.nextTs() };
  },
  "chat.startStream"(slack, app, args) {
    if (!args.thread_ts) fail("invalid_arguments");
    if (!isDirect(args.channel) && !args.recipient_user_id) fail("missing_recipient_user_id");
    if (!isDirect(args.channel) && !args.recipient_team_id) fail("missing_recipient_team_id");
    return {
      channel: args.channel,
      ts: post(slack, app, args, { text: streamed(args), streaming_state: "in_progress" }).ts,
    };
  },
  "chat.appendStream": (slack, app, args) => append(slack, args, {}),
  "chat.stopStream": (slack, app, args) => append(slack, args, { streaming_state: "completed" }),
  "assistant.threads.setStatus": (slack, app, { channel_id, thread_ts }) =>
    channel_id && thread_ts ? {} : fail("invalid_arguments"),
  "agents.sessions.setStatus": (slack, app, { channel_id, status }) =>
    channel_id && ["processing", "active", "suspended", "closed"].includes(status) ? {} : fail("invalid_arguments"),
  "reactions.add": (slack, app, args) => react(slack, app, args, true),
  "reactions.remove": (slack, app, args) => react(slack, app, args, false),
  "views.publish"(slack, app, { user_id, view }) {
    if (!user_id || view?.type !== "home" || !view.blocks || !areValid(view.blocks, 100)) fail("invalid_arguments");
    slack.homeTabs.set(user_id, view);
    return { view: { id: `V${user_id}`, app_id: app.appId, ...view } };
  },
};
