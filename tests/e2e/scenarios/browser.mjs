// The browser tool, in real Chromium.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { Browsing, DEV_SERVER, devServer, refIn } from "../rig/browsing.mjs";
import { askToRun, exec, openCard, plainRequest, put } from "../rig/calls.mjs";
import { BUILD, CTO } from "../rig/crew.mjs";
import { serve } from "../rig/http.mjs";
import { startInternet } from "../rig/internet.mjs";
import { onLinux } from "../rig/scripts.mjs";
import { visibleText } from "../rig/slack/basics.mjs";
import { click } from "../rig/slack/interactions.mjs";
import { until } from "../rig/wait.mjs";

const SIGN_UP = `<title>Sign up</title><h1>Join us</h1><form method="post">
  <label>Name <input name="name" value="old"></label> <label>Password <input name="word" type="password"></label>
  <label>Plan <select name="plan"><option value="f">Free<option value="p">Pro</select></label>
  <label><input type="checkbox" name="terms"> I agree</label> <button>Send</button></form>`;

const html = (text) => (request, response) => response.setHeader("content-type", "text/html").end(text);

async function startBrowsing(w, pages, settings = {}) {
  w.config.browser = settings;
  await w.start();
  const browser = new Browsing(w);
  if (pages) await browser.call(devServer(w, pages));
  return browser;
}

/** Makes a call that takes a card, and gives that card's text and what the model is then told. */
async function approved(w, browser, args) {
  const question = askToRun(w, [["browser", args]], browser.where);
  const card = await openCard(w, question);
  click(w.slack, card, /^approve$/i);
  await w.answered(question);
  return { card: visibleText(card), told: w.model.requests.at(-1).fresh };
}

export default onLinux({
  async "Builder starts a dev server, fills in its form and posts a screenshot"(w) {
    w.config.browser = {};
    w.provider.models[0].input = ["text", "image"];
    await w.start();
    const question = w.ask(BUILD);
    const browser = (args) => ({ calls: [{ name: "browser", args }] });
    const told = [];
    const steps = [
      () => ({ calls: [devServer(w, { "index.html": SIGN_UP })] }),
      () => browser({ action: "navigate", url: "localhost:3000" }),
      () => {
        const values = { Name: "Ada 爱达", Password: "hunter2", Plan: "Pro", "I agree": true };
        const fields = Object.entries(values).map(([label, value]) => ({ ref: refIn(told[2], label), value }));
        return browser({ action: "act", request: { kind: "fill", fields } });
      },
      () => browser({ action: "act", kind: "click", ref: refIn(told[2], "Send") }),
      () => browser({ action: "screenshot" }),
      () => ({ text: `${question.ans} It works: ${/\$TASK_DIR\S+png/.exec(told[5])}` }),
    ];
    w.model.script = (request) => {
      told.push(request.results.at(-1)?.text);
      return steps.shift()();
    };
    await w.answered(question);
    assert.match(told[2], /<untrusted-\w+>\nt1: Sign up <http:\/\/localhost:3000\/>\nheading "Join us"/);
    assert.match(told[3], /New or changed:[^]*"Ada 爱达"[^]*\(filled in\)[^]*: "Pro" of[^]*\[checked\]/);
    assert.doesNotMatch(told[3], /hunter2|Join us/);
    assert.match(told[4], /Received name=Ada\+%E7%88%B1%E8%BE%BE&word=hunter2&plan=p&terms=on/);
    const post = await until("the upload", () => w.slack.botReplies(question).find(({ files }) => files?.length));
    const { bytes } = w.slack.files.get(post.files[0].id);
    assert.deepEqual([`${bytes.subarray(1, 4)}`, bytes.readUInt32BE(16), bytes.readUInt32BE(20)], ["PNG", 1200, 800]);
    assert.ok(JSON.stringify(w.model.requests.at(-1).body).includes(bytes.toString("base64")));
  },

  async "acts wait for the page, and reach into frames and shadow roots"(w) {
    const browser = await startBrowsing(w, {
      "index.html": `<button onclick="fetch('/slow').then((r) => r.text()).then((text) => this.after(text))">Load</button>
        <button onclick="setTimeout(() => this.after('came-later'), 1500)">Later</button>
        <p id="host"></p><script>host.attachShadow({ mode: "open" }).innerHTML = '<input aria-label="Deep">'</script>
        <p style="position: relative"><button>Under</button><b style="position: absolute; inset: 0">Banner</b></p>
        <p hidden>unseen</p><table><tr><td>a1<td>b1<tr><td>a2<td>b2</table>
        <p draggable="true">Card</p>
        <p onclick="" ondragover="event.preventDefault()" ondrop="this.after('dropped')">Column</p>
        <div style="height: 2000px"></div>
        <iframe title="Near" src="/frame.html"></iframe><iframe title="Far" src="http://127.0.0.1:3000/frame.html"></iframe>`,
      "frame.html": `<button onclick="this.after('pressed-at-' + location.hostname)">In frame</button>`,
      "long.html": Array.from({ length: 5000 }, (_, n) => `<p>Row ${n} <a href="/${n}">open ${n}</a></p>`).join(""),
    });
    const page = await browser.go(DEV_SERVER);
    assert.match(page, /\n a1 \| b1\n a2 \| b2\n/);
    assert.doesNotMatch(page, /unseen/);
    const use = (kind, label, args) => browser.act(kind, { ref: refIn(page, label), ...args });
    assert.match(await use("click", "Load"), /New or changed:\nslow-answer/);
    await use("click", "Later");
    assert.doesNotMatch(await browser.act("wait", { text: "came-later" }), /had not happened/);
    assert.match(await browser.do("text"), /came-later/);
    assert.match(await browser.act("wait", { text: "never", timeoutMs: 1 }), /had not happened/);
    await use("type", "Deep", { text: "abc" });
    assert.match(await browser.act("press", { key: "Backspace" }), /"Deep" \[ref=\w+\]: "ab"/);
    assert.match(await use("evaluate", "Deep", { fn: "(input) => [input.value, host.id]" }), /Result: \["ab","host"\]/);
    assert.match(await use("click", "Under"), /is covered by a <b> "Banner"/);
    const ends = { startRef: refIn(page, "Card"), endRef: refIn(page, "Column") };
    assert.match(await browser.act("drag", ends), /dropped/);
    const [near, far] = [...page.matchAll(/"In frame" \[ref=(e\d+e\d+)\]/g)].map((found) => found[1]);
    assert.match(await browser.act("click", { ref: far }), /pressed-at-127\.0\.0\.1/);
    assert.match(await browser.act("click", { ref: near }), /pressed-at-localhost/);

    const long = await browser.go(`${DEV_SERVER}/long.html`);
    assert.ok(long.length < 9000);
    const offset = Number(/There is more, from offset=(\d+)/.exec(long)[1]);
    assert.doesNotMatch(await browser.do("snapshot", { offset }), /Row 0\n/);
    assert.match(await use("click", "Load"), /is not on the page now/);
    const last = refIn(await browser.do("snapshot", { query: "OPEN 4999" }), "open 4999");
    assert.match(await browser.act("click", { ref: last }), /4999> HTTP 404/);
  },

  async "dialogs, tabs, downloads, uploads, and a tab that hangs or crashes"(w) {
    const pages = {
      "index.html": `<button onclick="alert('Hello'); this.after('after-alert')">Greet</button>
        <button onclick="this.after('named-' + prompt('Name?'))">Ask</button>
        <a href="/other.html" target="_blank">Other</a> <a href="/report.csv">Report</a>
        <input type="file" hidden onchange="this.files[0].text().then((text) => this.after(text))">
        <button onclick="console.log({ a: 1 }); missing()">Break</button>`,
      "other.html": `<title>Second</title><button onclick="window.close()">Done</button>`,
      "report.csv": "1,2,3",
    };
    const browser = await startBrowsing(w, pages, { extraArgs: ["--js-flags=--max-old-space-size=32"] });
    const page = await browser.go(DEV_SERVER);
    const press = (label) => browser.act("click", { ref: refIn(page, label) });
    assert.match(await press("Greet"), /after-alert[^]*The alert "Hello" was accepted/);
    assert.match(await press("Ask"), /prompt "Name\?"[^]*answer with `dialog`/);
    assert.match(await browser.do("snapshot"), /Nothing was done[^]*answer with `dialog`/);
    assert.match(await browser.do("dialog", { accept: true, promptText: "Ada" }), /named-Ada/);

    const other = await press("Other");
    assert.match(other, /t2: Second[^]*t1 opened the tab t2/);
    assert.match(await browser.do("tabs"), /t1: .*\nt2: .*other\.html \(current\)/);
    assert.match(await browser.act("click", { ref: refIn(other, "Done") }), /t1: [^]*t2 .* closed itself/);

    assert.match(await press("Report"), /Downloaded \$TASK_DIR\/downloads\/report\.csv/);
    const upload = (file) => browser.do("upload", { inputRef: refIn(page, "file"), paths: [file] });
    assert.match(await upload("$TASK_DIR/downloads/report.csv"), /1,2,3/);
    assert.doesNotMatch(await upload(w.gateway.configPath), /New or changed/);
    assert.match(await press("Break"), /New errors in `console`: 1/);
    assert.match(await browser.do("console"), /log: \{a: 1\}\nerror: Uncaught ReferenceError: missing/);
    assert.match(await browser.do("requests"), /GET http:\/\/localhost:3000\/ -> 200/);
    assert.match(await browser.do("pdf"), /\$TASK_DIR\/page-1\.pdf/);

    const stuck = await browser.act("evaluate", { fn: "() => { for (;;); }", timeoutMs: 1000 });
    assert.match(stuck, /no longer answered, and was closed/);
    assert.match(await browser.go(DEV_SERVER), /Greet/);
    const hoard = "() => { for (const all = []; ; ) all.push(new Array(1e5).fill(0.5)); }";
    assert.match(await browser.act("evaluate", { fn: hoard }), /crashed/);
    assert.match(await browser.go(DEV_SERVER), /Greet/);

    await browser.do("stop");
    assert.match(await browser.do("snapshot"), /No page is open/);
    const left = 'until [ -z "$(ls -d /tmp/tmp.* 2>/dev/null)" ]; do sleep 0.1; done; echo tidy';
    assert.equal(await browser.call(exec(left, { yieldMs: 30_000 })), "tidy\n");
  },

  async "it reads public pages, sends only to listed hosts, and gets no secret"(w) {
    const shop = `<form method="post" action="https://pay.test/order"><input name="item" aria-label="Item"></form>`;
    const internet = await startInternet(w, {
      "shop.test": html(shop),
      "pay.test": html("order-taken"),
      "api.acme.test": html("acme"),
      "ads.test": html("ad"),
    });
    const local = w.keep(await serve(html("on-the-host")));
    w.gateway.env.ACME_KEY = "planted-acme-key-0123456789";
    w.gateway.writeFile("crewd.json", { agents: { builder: { secrets: { ACME_KEY: ["api.acme.test"] } } } });
    w.config.tools = { web: { fetch: { ssrfPolicy: { blockedHostnames: ["ads.test"] } } } };
    const browser = await startBrowsing(w);
    const sent = () => internet.requests.filter(({ body, headers }) => body || headers.upgrade);

    const standIn = "/?key=crewd-stand-in-for-ACME_KEY-0000";
    await browser.go(`https://api.acme.test${standIn}`);
    assert.equal(internet.requests[0].url, standIn);
    assert.match(await browser.go("https://ads.test"), /ads\.test is blocked/);
    for (const file of ["file:///etc/passwd", "$TASK_DIR/index.html"])
      assert.match(await browser.go(file), /^Error: Files are not opened/);
    const page = await browser.go("shop.test");
    const leak = `async () => {
      await fetch("https://api.acme.test", { method: "POST", body: "x" }).catch(() => {});
      await new Promise((resolve) => (new WebSocket("wss://shop.test").onclose = resolve));
    }`;
    assert.match(await browser.act("evaluate", { fn: leak }), /refused .* \["api\.acme\.test","shop\.test"\]/);
    const refused = await browser.act("type", { ref: refIn(page, "Item"), text: "tea", submit: true });
    assert.match(refused, /<https:\/\/shop\.test\/>[^]*"tea"[^]*refused .* \["pay\.test"\]\.\n<\/untrusted[^]*`hosts`/);
    assert.deepEqual(sent(), []);

    const { card, told } = await approved(w, browser, {
      action: "act",
      kind: "press",
      key: "Enter",
      hosts: ["pay.test"],
    });
    assert.match(card, /reach a host for this task[^]*pay\.test[^]*browser press at https:\/\/shop\.test/);
    assert.match(told, /order-taken/);
    assert.deepEqual(
      sent().map(({ name, body }) => [name, body]),
      [["pay.test", "item=tea"]],
    );
    assert.match(await w.gateway.cli("audit"), /send to pay\.test/);

    // A command gains nothing from the browser beside it.
    const itsProxy = `$(grep -aohE 'proxy-server=[0-9.:]+' /proc/*/cmdline | head -n 1 | cut -d= -f2)`;
    const both = `curl -sS -x ${itsProxy} https://shop.test; curl -s https://shop.test`;
    const tried = await browser.call(exec(both, { yieldMs: 60_000 }));
    assert.match(tried, /407[^]*The proxy refused shop\.test/);
    assert.match(await browser.go(local.url), /ERR_CONNECTION_REFUSED/);
    assert.doesNotMatch(await browser.go(`http://[::ffff:127.0.0.1]:${local.port}`), /on-the-host/);
    const hosts = [`localhost:${local.port}`];
    assert.match((await approved(w, browser, { action: "navigate", url: local.url, hosts })).told, /on-the-host/);
    assert.ok(
      internet.tunnels.every((name) => /^(shop|pay|api\.acme)\.test:443$/.test(name)),
      `${internet.tunnels}`,
    );
  },

  async "a server on this machine that commands send a secret to takes a card, and gets none from the browser"(w) {
    const asked = [];
    const local = w.keep(
      await serve((request, response) => {
        asked.push(request.url);
        html("on-the-host")(request, response);
      }),
    );
    const hosts = [`localhost:${local.port}`];
    w.gateway.env.ACME_KEY = "planted-acme-key-0123456789";
    w.gateway.writeFile("crewd.json", { agents: { builder: { secrets: { ACME_KEY: hosts } } } });
    const browser = await startBrowsing(w);
    const standIn = "/?key=crewd-stand-in-for-ACME_KEY-0000";
    for (const name of ["localhost", "127.0.0.1"])
      assert.match(await browser.go(`${name}:${local.port}${standIn}`), /`hosts`/);
    assert.deepEqual(asked, []);
    const { told } = await approved(w, browser, { action: "navigate", url: hosts[0] + standIn, hosts });
    assert.match(told, /on-the-host/);
    assert.equal(asked[0], standIn);
  },

  async "a page's script cannot pass a write off as a read, or publish without an owner"(w) {
    const internet = await startInternet(w, { "shop.test": html("shop"), "packages.test": html("packages") });
    w.gateway.writeFile("crewd.json", { agents: { builder: { hosts: ["packages.test"] } } });
    const browser = await startBrowsing(w);
    const send = (options) => browser.act("evaluate", { fn: `fetch("/thing", ${JSON.stringify(options)})` });
    await browser.go("https://shop.test");
    assert.match(await send({ headers: { "X-HTTP-Method-Override": "DELETE" } }), /refused .* \["shop\.test"\]/);
    await browser.go("https://packages.test");
    assert.match(await send({ method: "PUT", body: '{"dist-tags":{}}' }), /It takes an owner to/);
    await send({ method: "PUT", body: "a note" });
    const arrived = internet.requests.filter(({ url }) => url === "/thing").map(({ body }) => body);
    assert.deepEqual(arrived, ["a note"]);
  },

  async "a dev server is waited for, its cookies and an early answer go no further, and a stop ends the browser"(w) {
    const browser = await startBrowsing(w);
    const serving = devServer(w, { "index.html": "<h1>Up</h1>" });
    await browser.go("about:blank");
    await browser.call(exec("(sleep 1.5; node server.cjs) >/dev/null 2>&1 &"));
    assert.match(await browser.go(DEV_SERVER), /heading "Up"/);
    await browser.do("dialog", { accept: true });
    assert.match(await browser.act("evaluate", { fn: "confirm('First?')" }), /Result: true/);
    await browser.do("dialog", { accept: true });
    await browser.act("evaluate", { fn: "document.cookie = 'user=ada'" });
    assert.match(await browser.act("evaluate", { fn: "confirm('Delete all?')" }), /answer with `dialog`/);
    await browser.do("dialog", { accept: false });
    assert.match(await browser.act("evaluate", { fn: "document.cookie" }), /Result: user=ada/);

    await w.command(browser.where, "!stop");
    assert.match(await browser.do("snapshot"), /No page is open/);
    await browser.call(serving);
    assert.match(await browser.go(DEV_SERVER), /heading "Up"/);
    assert.match(await browser.act("evaluate", { fn: "document.cookie" }), /Result: \(nothing\)/);
  },

  async "an agent that may not use web_fetch reads only listed hosts"(w) {
    const internet = await startInternet(w, { "shop.test": html("shop") });
    w.agent("builder").tools = { deny: ["web_fetch"] };
    const browser = await startBrowsing(w, undefined, { evaluateEnabled: false });
    assert.match(await browser.go("https://shop.test"), /did not load[^]*\["shop\.test"\]/);
    assert.deepEqual(internet.tunnels, []);
    assert.match(await browser.act("evaluate", { fn: "1" }), /evaluateEnabled is off/);
    assert.match(await browser.act("wait", { fn: "1" }), /evaluateEnabled is off/);
  },

  async "an owner signs an agent in once, for all its sessions and no other agent's"(w) {
    const whoami = (request, response) => {
      if (request.url === "/visit") response.setHeader("set-cookie", "seen=yes; Max-Age=9999");
      html(`cookies: ${request.headers.cookie?.split("; ").sort().join(" ")}.`)(request, response);
    };
    await startInternet(w, { "shop.test": whoami });
    const signIn = w.keep(
      await serve((request, response) => {
        response.setHeader("set-cookie", "login=by-hand; HttpOnly");
        html("<script>window.close()</script>")(request, response);
      }),
    );
    const browser = await startBrowsing(w, undefined, { extraArgs: ["--headless"] });
    assert.match(await w.gateway.cli("browser", "login", "builder", signIn.url), /has cookies for 127\.0\.0\.1\./);
    assert.match(await browser.go("https://shop.test/visit"), /cookies: undefined/);
    const file = path.join(w.home, "cookies.txt");
    put(file, "# Netscape HTTP Cookie File\n#HttpOnly_shop.test\tFALSE\t/\tTRUE\t0\tlogin\tada\n");
    assert.match(await w.gateway.cli("browser", "login", "builder", "--cookies", file), /shop\.test/);
    assert.match(await browser.go("https://shop.test"), /cookies: login=ada seen=yes\./);

    await w.restart();
    const later = new Browsing(w);
    assert.match(await later.go("https://shop.test"), /cookies: login=ada seen=yes\./);
    assert.match(await new Browsing(w, CTO).go("https://shop.test"), /cookies: undefined/);
    assert.match(await w.gateway.cli("browser", "logout", "builder", "shop.test"), /cookies for 127\.0\.0\.1\.\n/);
    assert.match(await later.go("https://shop.test"), /cookies: undefined/);
    fs.writeFileSync(file, "login=ada\n");
    assert.match((await w.gateway.run(["browser", "login", "builder", "--cookies", file])).all, /line 1 does not/);
  },

  async "its schema is small, and doctor says what is wrong with its settings"(w) {
    const browser = await startBrowsing(w, undefined, { executablePath: "/usr/bin/no-such-browser", cdpUrl: "ws://x" });
    const { tools } = (await plainRequest(w)).body;
    assert.ok(JSON.stringify(tools.find((tool) => tool.function.name === "browser")).length < 2048);
    assert.match(await browser.go("about:blank"), /did not start: .*no-such-browser/);
    const { all } = await w.gateway.run(["doctor"]);
    assert.match(all, /no-such-browser, is no program/);
    assert.match(all, /cdpUrl is not acted on/);
    w.config.browser = {};
    w.save();
    assert.match((await w.gateway.run(["doctor", "--live"])).all, /The browser starts in a sandbox/);
  },
});
