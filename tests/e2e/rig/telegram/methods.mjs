// The Bot API's methods, but for getUpdates. Each takes (telegram, bot, args).
import { isDeepStrictEqual } from "node:util";
import { badRequest, forbidden, now } from "./basics.mjs";
import { parseHtml, withFoundEntities } from "./entities.mjs";

const MB = 1024 * 1024;
const [LONGEST_TEXT, LONGEST_CAPTION] = [4096, 1024];
/** Some of the fixed set. */
const REACTIONS = ["👀", "👍", "👎", "❤", "🔥", "🎉", "🤔", "👌", "🙏", "⚡", "✍", "🫡", "👨‍💻"];

function chatFor(telegram, bot, { chat_id }) {
  const chat = telegram.chatOf(bot, chat_id);
  if (!chat && chat_id > 0) forbidden("bot can't initiate conversation with a user");
  if (!chat) badRequest("chat not found");
  if (chat.migratedTo)
    badRequest("group chat was upgraded to a supergroup chat", { migrate_to_chat_id: chat.migratedTo });
  if (!chat.members.has(bot.id)) forbidden(`bot was kicked from the ${chat.type} chat`);
  return chat.blocked ? forbidden("bot was blocked by the user") : chat;
}

function contentOf(source = "", { parse_mode, entities: given }, limit) {
  if (parse_mode && parse_mode !== "HTML") badRequest("unsupported parse_mode");
  const { text, entities } = parse_mode ? parseHtml(source) : { text: source, entities: given };
  if (limit === LONGEST_TEXT && !text.trim()) badRequest("message text is empty");
  if (text.length > limit) badRequest(limit === LONGEST_TEXT ? "message is too long" : "message caption is too long");
  return { text: text.trimEnd(), entities: withFoundEntities(text, entities) };
}

function buttonsOf({ reply_markup }) {
  const rows = reply_markup?.inline_keyboard ?? [];
  for (const { text, callback_data, url } of rows.flat()) {
    const size = Buffer.byteLength(callback_data ?? "");
    if (!text || (!url && (size < 1 || size > 64))) badRequest("BUTTON_DATA_INVALID");
  }
  return rows;
}

/** General has the id 1, which a send must not name. Without a topic's id, even a reply lands in General. */
function placeOf(chat, bot, { message_thread_id, reply_parameters, reply_to_message_id, allow_sending_without_reply }) {
  const topic = message_thread_id && Number(message_thread_id);
  if (topic && !chat.topics.has(topic)) badRequest("message thread not found");
  if (chat.topics.get(topic)?.closed) badRequest("TOPIC_CLOSED");
  const reply = reply_parameters ?? { message_id: reply_to_message_id, allow_sending_without_reply };
  const parent = reply.message_id && chat.find(bot, reply.message_id);
  if (reply.message_id && !parent && !reply.allow_sending_without_reply) badRequest("message to be replied not found");
  return { topic, replyTo: parent && !parent.service ? parent : undefined };
}

function post(telegram, bot, args, content) {
  const chat = chatFor(telegram, bot, args);
  const fields = { from: bot.user, ...placeOf(chat, bot, args), buttons: buttonsOf(args), ...content, args };
  return chat.show(bot, telegram.announce(chat.add(fields)));
}

const upload = (kind, limit, accepts) => (telegram, bot, args) => {
  const file = typeof args[kind] === "string" ? args[args[kind].replace("attach://", "")] : args[kind];
  if (!file?.bytes?.length) badRequest("file must be non-empty");
  if (file.bytes.length > limit) badRequest("file is too big");
  if (accepts && !accepts.test(file.bytes.toString("latin1", 0, 12))) badRequest("IMAGE_PROCESS_FAILED");
  const stored =
    kind === "photo" ? telegram.addPhoto(file.bytes) : telegram.addFile(file.bytes, { file_name: file.name });
  const caption = contentOf(args.caption, args, LONGEST_CAPTION);
  return post(telegram, bot, args, { ...caption, media: { [kind]: stored }, file });
};

/** An edit that names no buttons removes them. */
function change(telegram, bot, args, changesOf) {
  const chat = chatFor(telegram, bot, args);
  const message = chat.find(bot, args.message_id) ?? badRequest("message to edit not found");
  if (message.from.id !== bot.id || message.service) badRequest("message can't be edited");
  const changes = { ...changesOf(message), buttons: buttonsOf(args) };
  if (Object.entries(changes).every(([key, value]) => isDeepStrictEqual(message[key], value)))
    badRequest("message is not modified: specified new message content and reply markup are exactly the same");
  message.versions.push(message.text);
  return chat.show(bot, Object.assign(message, changes, { edit_date: now() }));
}

function forumFor(telegram, bot, args) {
  const chat = chatFor(telegram, bot, args);
  if (chat.type === "private" ? !bot.hasTopics : !chat.is_forum) badRequest("the chat is not a forum");
  if (chat.type !== "private" && !chat.members.get(bot.id).can_manage_topics)
    badRequest("not enough rights to create a topic");
  return chat;
}

const setTopic = (changesOf) => (telegram, bot, args) => {
  const topic = forumFor(telegram, bot, args).topics.get(Number(args.message_thread_id));
  return Boolean(Object.assign(topic ?? badRequest("TOPIC_ID_INVALID"), changesOf(args)));
};

export const METHODS = {
  getMe: (telegram, bot) => ({
    ...bot.user,
    can_join_groups: true,
    can_read_all_group_messages: !bot.privacy,
    supports_inline_queries: false,
    has_topics_enabled: bot.hasTopics,
  }),
  getWebhookInfo: (telegram, bot) => ({
    url: bot.webhook,
    has_custom_certificate: false,
    pending_update_count: bot.updates.length,
  }),
  deleteWebhook(telegram, bot, { drop_pending_updates }) {
    bot.webhook = "";
    if (drop_pending_updates) bot.updates = [];
    return true;
  },
  setMyCommands(telegram, bot, { commands }) {
    if (commands.length > 100) badRequest("BOT_COMMANDS_TOO_MUCH");
    for (const { command, description } of commands) {
      if (!/^[a-z\d_]{1,32}$/.test(command)) badRequest("BOT_COMMAND_INVALID");
      if (!description || description.length > 256) badRequest("BOT_COMMAND_DESCRIPTION_INVALID");
    }
    return Boolean((bot.commands = commands));
  },
  getMyCommands: (telegram, bot) => bot.commands,
  deleteMyCommands: (telegram, bot) => Boolean((bot.commands = [])),

  getChat: (telegram, bot, args) => chatFor(telegram, bot, args).facts,
  getChatMemberCount: (telegram, bot, args) => chatFor(telegram, bot, args).members.size,
  getChatMember: (telegram, bot, args) =>
    chatFor(telegram, bot, args).members.get(Number(args.user_id)) ?? {
      user: { id: Number(args.user_id), is_bot: false, first_name: "" },
      status: "left",
    },
  /** Other bots are left out. */
  getChatAdministrators(telegram, bot, args) {
    const chat = chatFor(telegram, bot, args);
    if (chat.type === "private") badRequest("there are no administrators in the private chat");
    return [...chat.members.values()].filter(({ user }) => chat.isAdmin(user) && (!user.is_bot || user.id === bot.id));
  },

  sendMessage: (telegram, bot, args) => post(telegram, bot, args, contentOf(args.text, args, LONGEST_TEXT)),
  sendDocument: upload("document", 50 * MB),
  sendVoice: upload("voice", 50 * MB),
  sendPhoto: upload("photo", 10 * MB, /^(\x89PNG|\xff\xd8|RIFF....WEBP)/s),
  editMessageText: (telegram, bot, args) =>
    change(telegram, bot, args, ({ media }) =>
      media ? badRequest("there is no text in the message to edit") : contentOf(args.text, args, LONGEST_TEXT),
    ),
  editMessageCaption: (telegram, bot, args) =>
    change(telegram, bot, args, ({ media }) =>
      media ? contentOf(args.caption, args, LONGEST_CAPTION) : badRequest("there is no caption in the message to edit"),
    ),
  editMessageReplyMarkup: (telegram, bot, args) => change(telegram, bot, args, () => ({})),
  deleteMessage(telegram, bot, args) {
    const chat = chatFor(telegram, bot, args);
    const message = chat.find(bot, args.message_id) ?? badRequest("message to delete not found");
    if (message.from.id !== bot.id && chat.type !== "private" && !chat.isAdmin(bot))
      badRequest("message can't be deleted");
    return (message.deleted = true);
  },
  sendChatAction: (telegram, bot, args) => Boolean(chatFor(telegram, bot, args)),
  setMessageReaction(telegram, bot, { reaction = [], ...args }) {
    const message = chatFor(telegram, bot, args).find(bot, args.message_id) ?? badRequest("message to react not found");
    if (reaction.some(({ emoji }) => !REACTIONS.includes(emoji))) badRequest("REACTION_INVALID");
    message.reaction = reaction[0]?.emoji;
    return true;
  },
  answerCallbackQuery(telegram, bot, { callback_query_id }) {
    const press = telegram.presses.get(callback_query_id);
    if (press?.bot !== bot || press.answered) badRequest("query is too old and response timeout expired");
    return (press.answered = true);
  },

  createForumTopic(telegram, bot, args) {
    const chat = forumFor(telegram, bot, args);
    if (!args.name?.trim() || args.name.length > 128) badRequest("TOPIC_TITLE_INVALID");
    return { message_thread_id: telegram.addTopic(chat, args.name, bot.user), name: args.name, icon_color: 7_322_096 };
  },
  editForumTopic: setTopic(({ name }) => ({ name })),
  closeForumTopic: setTopic(() => ({ closed: true })),
  reopenForumTopic: setTopic(() => ({ closed: false })),

  getFile(telegram, bot, { file_id }) {
    const { size, path } = telegram.files.get(file_id) ?? badRequest("invalid file_id");
    if (size > 20 * MB) badRequest("file is too big");
    return { file_id, file_unique_id: `unique-${file_id}`, file_size: size, file_path: path };
  },
};
