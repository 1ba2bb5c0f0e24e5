// Lark's Node SDK and OpenClaw against the simulated Feishu.
import assert from "node:assert/strict";
import path from "node:path";
import { buttonsOf, CLICK, GUEST, OWNER, RECEIVE, visibleText } from "../../e2e/rig/feishu/basics.mjs";
import { Feishu } from "../../e2e/rig/feishu/server.mjs";
import { serve } from "../../e2e/rig/http.mjs";
import { agentOf, until } from "../../e2e/rig/index.mjs";
import { makeCertificate, secure } from "../../e2e/rig/tls.mjs";
import { sdk, startOpenClaw } from "../peers.mjs";

const lark = sdk("@larksuiteoapi/node-sdk");

async function stage(w) {
  const feishu = w.keep(await Feishu.start());
  const app = feishu.addApp("default");
  const options = { appId: app.appId, appSecret: app.appSecret, domain: feishu.origin, loggerLevel: 1 };
  const posted = (chat, text) =>
    until(`post of "${text}"`, () => feishu.botMessages(chat).find((m) => visibleText(m).includes(text)), w.patience);
  return { feishu, app, options, posted, group: feishu.addChat("Crew") };
}

const text = (words) => ({ msg_type: "text", content: JSON.stringify({ text: words }) });
const card = (...elements) => JSON.stringify({ schema: "2.0", body: { elements } });

export default {
  async "the SDK pings, joins fragments, acknowledges, and answers messages, files and clicks"(w) {
    const { feishu, app, options, posted, group } = await stage(w);
    const { im } = new lark.Client({ ...options, cache: new lark.DefaultCache() });
    const yes = { tag: "button", text: { tag: "plain_text", content: "Yes" }, value: { to: "yes" } };
    const answerTo = async ({ message_id, message_type, content }) => {
      const { text: words, file_key } = JSON.parse(content);
      if (message_type === "text") return text(`heard ${words.length}`);
      const got = await im.messageResource.get({ path: { message_id, file_key }, params: { type: "file" } });
      const file = Buffer.concat(await got.getReadableStream().toArray());
      const uploaded = await im.file.create({ data: { file_type: "stream", file_name: "报告.bin", file } });
      return { msg_type: "file", content: JSON.stringify(uploaded) };
    };
    const eventDispatcher = new lark.EventDispatcher({ loggerLevel: 1 }).register({
      async [RECEIVE]({ message }) {
        const data = { ...(await answerTo(message)), reply_in_thread: true };
        await im.message.reply({ path: { message_id: message.message_id }, data });
      },
      [CLICK]: ({ action }) => ({ toast: { content: action.value.to } }),
    });
    const socket = w.keep(new lark.WSClient(options));
    await socket.start({ eventDispatcher });
    await until("ping", () => app.pings);

    const long = feishu.say(group, "汉".repeat(9000));
    assert.equal((await posted(group, "heard 9000")).root, long);
    const bytes = Buffer.from([0, 255, 13, 10, 128]);
    feishu.attach(group, "audio", { bytes });
    assert.deepEqual(feishu.resources.get((await posted(group, "报告.bin")).content.file_key).bytes, bytes);
    const content = card({ tag: "markdown", content: "Sure?" }, yes);
    const data = { receive_id: group, msg_type: "interactive", content };
    await im.message.create({ params: { receive_id_type: "chat_id" }, data });
    const shown = await posted(group, "Sure?");
    assert.deepEqual(await feishu.click(shown, "Yes"), { toast: { content: "yes" } });
    await im.message.patch({ path: { message_id: shown.id }, data: { content: card({ content: "Done" }) } });
    assert.deepEqual([visibleText(shown), buttonsOf(shown), app.awaitsAck, app.violations], ["Done", [], false, []]);
  },

  async "the SDK pages through history, sends once, and reads the refusals"(w) {
    const { feishu, app, options, group } = await stage(w);
    const { im } = new lark.Client({ ...options, cache: new lark.DefaultCache(), loggerLevel: -1 });
    const said = ["a", "b", "c"].map((words) => feishu.say(group, words));
    feishu.say(group, "d", { under: said[0] });
    const params = { container_id_type: "chat", container_id: group, page_size: 2 };
    const pages = await Array.fromAsync(await im.message.listWithIterator({ params }));
    assert.deepEqual(
      pages.flatMap(({ items }) => items.map((item) => item.message_id)),
      said.map(({ id }) => id),
    );
    const send = (receive_id_type, receive_id) =>
      im.message.create({ params: { receive_id_type }, data: { receive_id, uuid: "once", ...text("hi") } });
    for (let i = 0; i < 2; i++) await send("open_id", app.idOf(OWNER));
    assert.equal(feishu.botMessages(feishu.directWith(OWNER)).length, 1);
    const hasCode = (code) => (error) => error.response.data.code === code;
    await assert.rejects(send("open_id", feishu.addApp("other").idOf(OWNER)), hasCode(99992361));
    feishu.recall(said[1]);
    await assert.rejects(im.message.reply({ path: { message_id: said[1].id }, data: text("x") }), hasCode(230011));
  },

  async "the SDK decrypts a webhook's events, and accepts their signatures"(w) {
    const { feishu, app, group } = await stage(w);
    const [token, key, heard] = ["verification-token", "encrypt-key", []];
    const dispatcher = new lark.EventDispatcher({ verificationToken: token, encryptKey: key, loggerLevel: 1 });
    dispatcher.register({ [RECEIVE]: ({ message }) => void heard.push(message.message_id) });
    const server = w.keep(await serve(() => {}));
    server.server.removeAllListeners("request");
    server.server.on("request", lark.adaptDefault("/events", dispatcher, { autoChallenge: true }));
    app.webhook = { url: `${server.url}/events`, token, key };
    const checked = await app.callWebhook({ type: "url_verification", token, challenge: "c1" });
    assert.deepEqual(checked.body, { challenge: "c1" });
    const { id } = feishu.say(group, "hello");
    await until("event", () => heard.includes(id));
  },

  async "OpenClaw answers a DM, a mention and a topic, and pairs a stranger"(w) {
    const { feishu, app, posted, group } = await stage(w);
    const topics = feishu.addChat("Build", { mode: "topic" });
    const file = path.join(w.home, "feishu.pem");
    const front = w.keep(await secure(feishu.http.port, await makeCertificate(file, "localhost")));
    feishu.origin = `https://localhost:${front.port}`;
    const groups = { [group]: {}, [topics]: { requireMention: false, groupSessionScope: "group_topic" } };
    const { appId, appSecret } = app;
    const bindings = [
      { agentId: "builder", match: { channel: "feishu", peer: { kind: "group", id: topics } } },
      { agentId: "cos", match: { channel: "feishu", accountId: "default" } },
    ];
    const section = { appId, appSecret, domain: feishu.origin, allowFrom: [app.idOf(OWNER)], groups };
    startOpenClaw(w, section, { bindings, env: { NODE_EXTRA_CA_CERTS: file } });
    await until("ping", () => app.pings, 3 * w.patience);

    feishu.say(feishu.directWith(OWNER), "ask-1");
    await posted(feishu.directWith(OWNER), "ans-1");
    const question = feishu.say(group, "ask-2", { mentions: [app] });
    assert.equal((await posted(group, "ans-2")).parent, question);
    const topic = feishu.say(topics, "ask-3");
    assert.equal((await posted(topics, "ans-3")).root, topic);
    assert.equal(agentOf(w.requestsFor({ ask: "ask-3" })[0]), "builder");
    feishu.say(feishu.directWith(GUEST), "hello");
    await posted(feishu.directWith(GUEST), "pairing approve");
    const refusals = feishu.calls.filter(({ name, code }) => code || !name).map(({ path, code }) => `${path}: ${code}`);
    assert.deepEqual([refusals, app.violations], [[], []]);
    console.log([...new Set(feishu.calls.map(({ name }) => name))].join(" "));
  },
};
