// The calls that post, edit and upload, with Feishu's limits.
import { fail, idFor, partsOf, pingsIn, visibleText } from "./basics.mjs";
import { asItem } from "./shapes.mjs";

const HOUR = 3_600_000;
const MOST_TABLES = 3;
const MOST_EDITS = 20;
const STREAM_MS = 600_000;
const EMOJI = /^(Typing|OK|THUMBSUP|THANKS|DONE|SMILE|HEART|GLANCE|THINKING|OnIt|Get|Fire|CheckMark|CrossMark|PARTY)$/;

const mentionedIn = (feishu, app, message) =>
  pingsIn(message).map((id) => [...feishu.people, ...feishu.apps.values()].find((who) => app.idOf(who) === id) ?? id);

function checkCard(feishu, app, card) {
  const refuse = (why) => fail(230099, `Failed to create card content, ext=${why}`);
  if (visibleText({ content: card }).match(/^ *\|? *:?-+:? *\|[-:| ]*$/gm)?.length > MOST_TABLES)
    refuse("ErrCode: 11310; ErrMsg: card table number over limit");
  if (mentionedIn(feishu, app, { content: card }).some((who) => /^ou_/.test(who))) refuse("invalid user resource");
  if (/!\[[^\]]*\]\((?!img_)/.test(visibleText({ content: card }))) refuse("card contains invalid image keys");
  for (const { tag, element_id = "a" } of partsOf(card)) {
    if (tag === "action" && card.schema === "2.0") refuse("cards of schema V2 no longer support this capability");
    if (!/^[a-z]\w{0,19}$/i.test(element_id)) refuse("invalid element_id");
  }
}

function contentOf(feishu, app, type, { body, size }) {
  if (size > (type === "text" ? 150_000 : 30_000)) fail(230025, "The length of the message content reaches its limit.");
  let content;
  try {
    content = JSON.parse(body.content);
  } catch {
    fail(230001, "content is not a string in json format");
  }
  if (content.type === "card") return feishu.cards.get(content.data.card_id).card;
  const kind = { image: "image", file: "file", audio: "file", media: "file" }[type];
  const resource = kind && (feishu.resources.get(content[`${kind}_key`]) ?? fail(230001, "invalid key"));
  if (kind === "file" && type !== ({ opus: "audio", mp4: "media" }[resource.type] ?? "file"))
    fail(230055, "The type of file upload does not match the type of message being sent.");
  if (type === "interactive") checkCard(feishu, app, content);
  if (!kind && !visibleText({ content })) fail(230001, "the content is empty");
  return kind === "file" ? { ...content, file_name: resource.name } : content;
}

function post(feishu, app, chat, request, place) {
  const { msg_type: type, uuid } = request.body;
  if (uuid?.length > 50) fail(99992402, "field validation failed: uuid");
  const content = contentOf(feishu, app, type, request);
  const earlier = feishu.uuids.get(`${app.name} ${uuid}`);
  if (earlier && feishu.now - earlier.at < HOUR) return feishu.repeatGivesId ? asItem(app, earlier) : {};
  if (chat.muted) fail(230035, "Send Message Permission deny.");
  if (chat.messages.filter(({ from, at }) => from.appId && at > feishu.now - 1000).length >= feishu.postsPerSecond)
    fail(230020, "This operation triggers the frequency limit.");
  const mentions = mentionedIn(feishu, app, { content }).filter((who) => who.appId);
  const message = feishu.publish(chat.id, { from: app, type, content, mentions, ...place });
  if (uuid) feishu.uuids.set(`${app.name} ${uuid}`, message);
  return asItem(app, message);
}

function send(feishu, app, request) {
  const [id, type] = [request.body.receive_id, request.query.receive_id_type];
  const chatId = type === "open_id" ? feishu.directWith(feishu.personWith(app, id), app) : id;
  return post(feishu, app, feishu.chat(chatId, app), request);
}

function standing(feishu, app, id) {
  const message = feishu.message(id, app);
  return message.deleted ? fail(230011, "The message was withdrawn.") : message;
}

function own(feishu, app, id) {
  const message = standing(feishu, app, id);
  return message.from === app ? message : fail(230071, "The operator is not the sender of the message.");
}

function reply(feishu, app, request) {
  const target = standing(feishu, app, request.params[0]);
  const inThread =
    request.body.reply_in_thread ||
    target.chat.mode === "topic" ||
    (target.thread?.root.id !== target.id && target.thread);
  return post(feishu, app, target.chat, request, inThread ? { under: target } : { quoting: target });
}

function edit(feishu, app, request) {
  const [message, type] = [own(feishu, app, request.params[0]), request.body.msg_type];
  if (![message.type, type].every((each) => /^(text|post)$/.test(each))) fail(230054, "This type is unavailable.");
  if (message.edits >= MOST_EDITS) fail(230072, "The message has reached the number of times it can be edited.");
  feishu.edit(message, contentOf(feishu, app, type, request));
  return asItem(app, Object.assign(message, { type }));
}

function patch(feishu, app, request) {
  const message = own(feishu, app, request.params[0]);
  if (message.type !== "interactive") fail(230001, "This message is NOT a card.");
  if (feishu.now - message.at > 14 * 24 * HOUR) fail(230031, "Message has expired when updating message.");
  feishu.edit(message, contentOf(feishu, app, message.type, request));
}

function react(feishu, app, { body, params: [id] }) {
  const { reactions } = standing(feishu, app, id);
  const emoji = body.reaction_type?.emoji_type;
  if (!EMOJI.test(emoji)) fail(231001, "reaction type is invalid");
  const reaction_id = idFor("re", `${id} ${app.name} ${emoji}`);
  if (!reactions.some((each) => each.reaction_id === reaction_id)) reactions.push({ reaction_id, emoji });
  return { reaction_id, reaction_type: body.reaction_type };
}

function unreact(feishu, app, { params: [id, reaction] }) {
  const message = standing(feishu, app, id);
  message.reactions = message.reactions.filter(({ reaction_id }) => reaction_id !== reaction);
}

const upload = (kind, megabytes) => (feishu, app, request) => {
  const { [kind]: bytes, file_name: name, [`${kind}_type`]: type } = request.body;
  if (!Buffer.isBuffer(bytes) || !type || (kind === "file" && !name)) fail(234001, "Invalid request param.");
  if (!bytes.length) fail(234010, "File's size can't be 0.");
  if (bytes.length > megabytes * 2 ** 20) fail(234006, "The file size exceed the max value.");
  if (kind === "image" && !/^(.PNG|GIF8|RIFF|BM|\xff\xd8)/.test(bytes.toString("latin1", 0, 4)))
    fail(234011, "Can't regonnize the image format.");
  return { [`${kind}_key`]: feishu.store(kind, { bytes, name, type }) };
};

function createChat(feishu, app, { body }) {
  const people = [...new Set([body.owner_id ?? [], body.user_id_list ?? []].flat())];
  const mode = body.group_message_type === "thread" ? "topic" : "group";
  return {
    chat_id: feishu.addChat(body.name, { mode, bots: [app], people: people.map((id) => feishu.personWith(app, id)) }),
  };
}

function createCard(feishu, app, { body }) {
  const card_id = String(feishu.cards.size + 1);
  feishu.cards.set(card_id, { card: JSON.parse(body.data), at: feishu.now, sequence: 0 });
  return { card_id };
}

function stream(feishu, app, { body, params: [id, element] }) {
  const entity = feishu.cards.get(id);
  if (body.sequence <= entity.sequence) fail(300317, "sequence number compare failed");
  if (element && feishu.now - entity.at > STREAM_MS) fail(300309, "streaming mode is closed");
  entity.sequence = body.sequence;
  if (element) partsOf(entity.card).find((part) => part.element_id === element).content = body.content;
}

const SEND = "im:message:send_as_bot";
export const writingCalls = [
  ["send", "POST im/v1/messages", SEND, send],
  ["send", "POST im/v1/messages/*/reply", SEND, reply],
  ["edit", "PUT im/v1/messages/*", SEND, edit],
  ["edit", "PATCH im/v1/messages/*", SEND, patch],
  ["recall", "DELETE im/v1/messages/*", SEND, (feishu, app, { params: [id] }) => feishu.recall(own(feishu, app, id))],
  ["react", "POST im/v1/messages/*/reactions", "im:message", react],
  ["react", "DELETE im/v1/messages/*/reactions/*", "im:message", unreact],
  ["upload", "POST im/v1/images", "im:resource", upload("image", 10)],
  ["upload", "POST im/v1/files", "im:resource", upload("file", 30)],
  ["create chat", "POST im/v1/chats", "im:chat", createChat],
  ["stream", "POST cardkit/v1/cards", "cardkit:card:write", createCard],
  ["stream", "PUT cardkit/v1/cards/*/elements/*/content", "cardkit:card:write", stream],
  ["stream", "PATCH cardkit/v1/cards/*/settings", "cardkit:card:write", stream],
];
