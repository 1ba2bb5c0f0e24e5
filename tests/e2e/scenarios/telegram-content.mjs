// Albums, files, forwards, commands and buttons.
import assert from "node:assert/strict";
import fs from "node:fs";
import { exec } from "../rig/calls.mjs";
import { faultOn, Gate, method, replies, saying, until } from "../rig/index.mjs";
import { GUEST } from "../rig/telegram/basics.mjs";
import { onTelegram } from "../rig/telegram/stage.mjs";

const PNG = Buffer.from(
  "iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==",
  "base64",
);
const imagesIn = ({ raw }) => raw.split("data:image/png;base64,").length - 1;
const onHost = { calls: [exec("echo ran-$((6*7))", { elevated: true, reason: "It needs the host" })] };
const openCard = (t) => until("card", () => t.telegram.botMessages().find(({ buttons }) => buttons.length));

export default onTelegram({
  async "an album is one turn, even if it arrives in two polls and the gateway is killed between them"(w, t) {
    w.provider.models[0].input = ["text", "image"];
    const photo = () => ({ media: { photo: t.telegram.addPhoto(PNG) }, extra: { media_group_id: "album" } });
    await t.start();
    const again = new Gate();
    t.telegram.fault = ({ method, args }) => (method === "getUpdates" && !args.timeout ? again.opened : undefined);
    const { length } = t.telegram.calls;
    t.telegram.say(t.dm, "", photo());
    await until("second look", () => t.telegram.calls.length > length);
    await t.stop();
    again.open();
    const question = t.ask(t.dm, photo());
    await t.start();
    await t.answeredOnce(question);
    assert.deepEqual(w.model.requests.map(imagesIn), [2]);
  },

  async "a rich message, which has no text, is read as Markdown with its pictures"(w, t) {
    w.provider.models[0].input = ["text", "image"];
    const paragraph = (...text) => ({ type: "paragraph", text });
    const inner = { type: "list", items: [{ blocks: [paragraph("Pack")], has_checkbox: true, is_checked: true }] };
    const blocks = [
      { type: "heading", size: 2, text: "Plan" },
      paragraph({ type: "bold", text: ["See ", { type: "url", text: "this", url: "https://a.test" }] }),
      { type: "list", items: [{ label: "1.", value: 1, blocks: [paragraph("Go"), inner] }] },
      {
        type: "table",
        cells: [
          [{ text: "Day" }, { text: "a|b" }],
          [{ text: "Mon" }, {}],
        ],
      },
      { type: "blockquote", blocks: [{ type: "pre", language: "sh", text: "ls" }] },
      { type: "not_yet_invented", text: "Still here" },
      { type: "photo", photo: t.telegram.addPhoto(PNG), caption: { text: "The map" } },
    ];
    await t.start();
    t.telegram.say(t.dm, "", { extra: { rich_message: { blocks } } });
    const request = await until("request", () => w.model.requests[0]);
    const markdown = [
      "## Plan",
      "**See [this](https://a.test)**",
      "1. Go\n   - [x] Pack",
      "| Day | a\\|b |\n|---|---|\n| Mon |  |",
      "> ```sh\n> ls\n> ```",
      "Still here",
    ];
    assert.ok(request.fresh.includes(markdown.join("\n\n")), request.fresh);
    assert.match(request.fresh, /The map/);
    assert.equal(imagesIn(request), 1);

    const checklist = { title: "Trip", tasks: [{ text: "Book", completion_date: 1 }, { text: "Pay" }] };
    t.telegram.say(t.dm, "", { extra: { checklist } });
    await w.modelSaw({ ask: "Trip\n- [x] Book\n- [ ] Pay" });
  },

  async "a long paste is one message"(w, t) {
    await t.start();
    t.telegram.say(t.dm, `${"😀".repeat(2045)} first`);
    await until("the first piece's delivery", () => !t.bot.listening);
    const question = t.ask(t.dm, { before: "-word" });
    await t.answeredOnce(question);
    assert.equal(w.model.requests.length, 1);
    assert.ok(w.model.requests[0].fresh.includes(`😀 first-word ${question.ask}`));
  },

  async "a voice note arrives as a file with its media type, and one over 20 MB is explained"(w, t) {
    await t.start();
    const voice = t.telegram.addFile("OggS\0\0sound", { duration: 2, mime_type: "audio/ogg" });
    t.telegram.say(t.dm, "", { media: { voice } });
    const { fresh } = await until("request", () => w.model.requests[0]);
    assert.match(fresh, /voice-\d+\.ogg/);
    assert.match(await w.gateway.sql("SELECT details FROM inbox"), /audio\/ogg/);

    const document = t.telegram.addFile("x", { file_name: "big.pdf", file_size: 30 << 20 });
    assert.match((await w.modelSaw(t.ask(t.dm, { media: { document } }))).fresh, /big\.pdf[^]*up to 20 MB/);
  },

  async "an image goes out as a photo, or as a file if Telegram refuses that"(w, t) {
    fs.writeFileSync(w.workspace("cos", "chart.png"), PNG);
    w.model.script = saying("MEDIA: chart.png");
    const uploads = () => t.telegram.botMessages().filter(({ file }) => file);
    await t.start();
    t.ask(t.dm);
    await until("photo", () => uploads().length === 1);
    t.telegram.fault = faultOn(method("sendPhoto"), { error: "Bad Request: PHOTO_INVALID_DIMENSIONS" });
    t.ask(t.dm);
    await until("file", () => uploads().length === 2);
    assert.deepEqual(
      uploads().map(({ media, file }) => [...Object.keys(media), file.bytes]),
      [
        ["photo", PNG],
        ["document", PNG],
      ],
    );
  },

  async "the agent sees code, links, what is replied to and whose a forward is, and a forward is no command"(w, t) {
    const group = t.group({ requireMention: true, groupPolicy: "open" }, { people: [GUEST] });
    t.section.historyLimit = 0;
    await t.start();
    const entities = [
      { type: "code", offset: 3, length: 4 },
      { type: "text_link", offset: 8, length: 4, url: "https://example.com/" },
    ];
    assert.ok(
      (await w.modelSaw(t.ask(t.dm, { before: "😀 a<b> here", entities }))).fresh.includes(
        "😀 `a<b>` [here](https://example.com/)",
      ),
    );

    const remark = t.telegram.say(group, "the-remark", { from: GUEST });
    const reply = t.ask(group, { before: `@${t.bot.username}`, replyTo: remark });
    assert.match((await w.modelSaw(reply)).fresh, /In reply to Gus Guest\]\n> the-remark/);

    const extra = { forward_origin: { type: "hidden_user", sender_user_name: "Somebody", date: 1 } };
    assert.match((await w.modelSaw(t.ask(t.dm, { before: "/new", extra }))).fresh, /Forwarded from Somebody\]\n\/new/);
    await w.ignored(t.ask(group, { before: `@${t.bot.username}`, extra }));
  },

  async "the menu lists the commands, and a command that names a bot is that bot's alone"(w, t) {
    const second = t.venue.addBot("second").own;
    t.section.accounts = { default: {}, second: { botToken: second.token } };
    t.section.customCommands = [{ command: "/Backup", description: "Back it up" }];
    w.config.bindings.push({ agentId: "cto", match: { channel: "telegram", accountId: "second" } });
    const group = t.group({ requireMention: true });
    await t.start();
    await until("menu", () => t.bot.commands.length);
    for (const name of ["stop", "new", "backup"])
      assert.ok(
        t.bot.commands.some(({ command }) => command === name),
        name,
      );
    t.telegram.say(group, `/status@${second.username}`);
    t.telegram.say(group, "/status@somebody_elses_bot");
    await until("reply", () => t.telegram.botMessages(group).length);
    await w.quiet();
    assert.deepEqual(
      t.telegram.botMessages(group).map(({ from }) => from.id),
      [second.id],
    );
    assert.equal(w.model.requests.length, 0);
  },

  async "a press is answered and acted on while a turn runs in its chat"(w, t) {
    const busy = new Gate();
    w.model.script = replies(
      onHost,
      busy.opened.then(() => ({ text: "meanwhile" })),
    );
    await t.start();
    t.ask(t.dm);
    const card = await openCard(t);
    await w.modelSaw(t.ask(t.dm));
    const press = t.telegram.press(card, "^Approve$");
    await until("the decision", () => press.answered && /Approved/.test(card.text) && !card.buttons.length);
    busy.open();
    await until("the command's output", () => w.model.requests.some(({ all }) => all.includes("ran-42")));
  },

  async "a button whose command is over 64 bytes is shown, and works after a restart"(w, t) {
    await t.start();
    await t.answeredOnce(t.ask(t.dm));
    t.telegram.fault = faultOn(method("sendMessage"), { retryAfter: 100 }, 1);
    t.ask(t.dm);
    await until("refused send", () => t.telegram.calls.some(({ fault }) => fault));
    await t.stop("SIGTERM");
    const buttons = JSON.stringify([{ label: "Help", command: `/help ${"长".repeat(30)}`, style: 0 }]);
    await w.gateway.sql(`UPDATE outbox SET buttons = '${buttons}' WHERE id = (SELECT max(id) FROM outbox)`);
    await t.start();
    const card = await openCard(t);
    await t.stop("SIGTERM");
    t.telegram.press(card, "Help");
    await t.start();
    await t.posted("status");
  },

  async "with inline buttons off, a card is decided by typing"(w, t) {
    t.section.capabilities = { inlineButtons: "off" };
    w.model.script = replies(onHost);
    await t.start();
    t.ask(t.dm);
    const card = await t.posted("It needs the host");
    assert.deepEqual(card.buttons, []);
    t.telegram.say(t.dm, "approve", { replyTo: card });
    await until("the command's output", () => w.model.requests.some(({ all }) => all.includes("ran-42")));
  },

  async "a mention is acknowledged with a reaction that Telegram has"(w, t) {
    const group = t.group({ requireMention: true });
    t.section.ackReaction = "✅";
    await t.start();
    const question = t.ask(group, { before: `@${t.bot.username}` });
    await until("reaction", () => question.reaction === "👀");
  },
});
