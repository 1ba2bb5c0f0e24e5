// The calls that read. Each is (feishu, app, {query, body, params}) and returns the answer's `data`.
import { fail, idFor, OWNER, TENANT } from "./basics.mjs";
import { asItem } from "./shapes.mjs";

/** A page token names the last item, so that a list may grow between pages. */
function pageOf(feishu, list, { page_size = 20, page_token }, most, describe) {
  if (page_size > most) fail(99992402, "field validation failed: page_size");
  const idOf = (item) => item.id ?? item;
  const start = page_token ? list.findIndex((item) => idOf(item) === page_token) + 1 : 0;
  const items = list.slice(start, start + Math.min(page_size, feishu.pageSize));
  const has_more = start + items.length < list.length;
  return { items: items.map(describe), has_more, page_token: has_more ? idOf(items.at(-1)) : "" };
}

function listMessages(feishu, app, { query }) {
  const { container_id, container_id_type, start_time = 0, end_time = Infinity } = query;
  const thread = container_id_type === "thread" && (feishu.threads.get(container_id) ?? fail(230001, "invalid id"));
  const chat = feishu.chat(thread ? thread.root.chat.id : container_id, app);
  if (chat.mode !== "p2p" && !app.scopes.includes("im:message.group_msg"))
    fail(230027, "Lack of necessary permissions, ext=need scope: im:message.group_msg");
  const inRange = ({ at }) => at >= start_time * 1000 && at <= end_time * 1000;
  // An ordinary chat gives only the roots of threads, and a thread takes no times.
  const isListed = (message) => chat.mode === "topic" || (message.thread?.root ?? message) === message;
  const list = thread
    ? [thread.root, ...thread.replies]
    : chat.messages.filter((message) => isListed(message) && inRange(message));
  if (query.sort_type === "ByCreateTimeDesc") list.reverse();
  return pageOf(feishu, list, query, 50, (message) => asItem(app, message, query));
}

function getMessage(feishu, app, { query, params: [id] }) {
  const message = feishu.message(id, app);
  const inner = (message.forwarded ?? []).map((each) => ({ ...asItem(app, each, query), upper_message_id: id }));
  return { items: [asItem(app, message, query), ...inner] };
}

function getChat(feishu, app, { params: [id] }) {
  const { name, mode, people, isPublic, outsiders = [] } = feishu.chat(id, app);
  if (mode === "p2p") return { chat_mode: mode };
  const chat_type = isPublic ? "public" : "private";
  const more = { owner_id: app.idOf(people[0]), external: outsiders.length > 0, chat_status: "normal" };
  return { name, chat_mode: mode, chat_type, tenant_key: TENANT, ...more };
}

function listMembers(feishu, app, { query, params: [id] }) {
  const { people, outsiders = [] } = feishu.chat(id, app);
  return pageOf(feishu, [...people, ...outsiders], query, 100, (name) => ({
    member_id_type: "open_id",
    member_id: query.member_id_type === "union_id" ? idFor("on", name) : app.idOf(name),
    name,
    tenant_key: outsiders.includes(name) ? "othertenant" : TENANT,
  }));
}

/** It omits DMs. */
function listChats(feishu, app, { query }) {
  const chats = [...feishu.chats.values()].filter((chat) => chat.mode !== "p2p" && feishu.botsIn(chat).includes(app));
  return pageOf(feishu, chats, query, 100, ({ id, name }) => ({ chat_id: id, name, chat_status: "normal" }));
}

function getUser(feishu, app, { params: [id] }) {
  return { user: { open_id: id, name: feishu.personWith(app, id) } };
}

function getApp(feishu, app) {
  const subscription_type = app.webhook ? "webhook" : "websocket";
  return {
    app: {
      app_id: app.appId,
      app_name: app.botName,
      creator_id: app.idOf(OWNER),
      event: { subscription_type, subscribed_events: app.events },
      callback: { callback_type: subscription_type, subscribed_callbacks: app.callbacks },
    },
  };
}

const listScopes = (feishu, app) => ({
  scopes: app.scopes.map((scope_name) => ({ scope_name, grant_status: 1, scope_type: "tenant" })),
});

/** Rows of [name, method and path, the scope that it needs, handler]. */
export const readingCalls = [
  ["history", "GET im/v1/messages", "im:message", listMessages],
  ["message", "GET im/v1/messages/*", "im:message", getMessage],
  ["chats", "GET im/v1/chats", "im:chat", listChats],
  ["chat", "GET im/v1/chats/*", "im:chat", getChat],
  ["members", "GET im/v1/chats/*/members", "im:chat", listMembers],
  ["user", "GET contact/v3/users/*", "contact:user.base:readonly", getUser],
  ["scopes", "GET application/v6/scopes", "", listScopes],
  ["app", "GET application/v6/applications/*", "application:application:self_manage", getApp],
];
