// The jobs. `setUp` arranges the world, and what it returns is given to the rest. Each of the `parts` begins once the
// crew is idle, and returns the root of the person's thread. `outcome` says what a good play has brought about.
import fs from "node:fs";
import { git } from "../e2e/rig/forge.mjs";
import { addFile, BUILD, CTO, HQ, visibleText } from "../e2e/rig/index.mjs";
import { boardTeam, helpdesk, newsSite, openCrew, shop, starterCrew } from "./settings.mjs";

const rows = (w, command) => w.gateway.json(...command.split(" "));
const hasClosed = async (w, agent) => (await rows(w, "closeouts")).some((closeout) => closeout.agent === agent);
const saidIn = (w, thread) => w.slack.botReplies(thread).map(visibleText).join("\n");
const hasFile = (w, thread) => w.slack.botReplies(thread).some((message) => message.files?.length);
const followUp = (w, thread, text) => (w.slack.say(thread.channel, text, { thread_ts: thread.ts }), thread);

const ORDERS = `date,region,amount
2026-11-02,North,120.50
2026-11-09,south,80
2026-11-21,North,99.50
2026-12-01,South,40
2026-12-14,West,310
`;

export const JOBS = {
  bug: {
    summary: "Two jobs: fix a bug in a repository, with a test, on a branch; then change it again, merge and push",
    setUp: (w) => starterCrew(w).then(() => shop(w)),
    parts: [
      {
        name: "fix",
        begin: (w, { app }) =>
          w.slack.say(
            CTO,
            `In ${app} the coupon TEN also takes 10% off shipping, and it should not. Fix it on a branch, with a ` +
              "test, and check that the dev server gives the right total.",
          ),
      },
      {
        name: "merge",
        begin: (w, { thread }) =>
          followUp(w, thread, "Good. Also accept coupons in lower case, then merge to main and push."),
      },
    ],
    async outcome(w, { remote }) {
      const pushed = (file) => git(w, remote, "show", `main:${file}`);
      const { total } = await import(`data:text/javascript,${encodeURIComponent(pushed("cart.js"))}`);
      const cart = [{ price: 1000, count: 2 }];
      return {
        "the remote's main leaves shipping alone": total(cart, "TEN") === 2300,
        "it takes a coupon in lower case": total(cart, "ten") === 2300,
        "it has a test of coupons": /TEN/.test(pushed("cart.test.js")),
      };
    },
  },

  page: {
    summary: "Make a sign-up page, try it in a browser and post a screenshot (needs Chromium)",
    async setUp(w) {
      await starterCrew(w);
      w.config.browser.enabled = true;
    },
    parts: [
      {
        name: "page",
        begin: (w) =>
          w.slack.say(
            BUILD,
            "Make a small sign-up page: email, a select for the plan, and a confirm dialog before it submits. " +
              "Check it in a browser and show me a screenshot.",
          ),
      },
    ],
    outcome: (w, { thread }) => ({ "the screenshot is in the person's thread": hasFile(w, thread) }),
  },

  script: {
    summary: "OpenCrew's own files, in Chinese: the Builder writes a script, through to the lesson (needs --opencrew)",
    setUp: (w, { opencrew }) => openCrew(w, opencrew),
    parts: [
      {
        name: "script",
        begin: (w) =>
          w.slack.say(
            CTO,
            "让 Builder 写一个 Python 小脚本 dedupe.py：按邮箱给 CSV 去重（不分大小写），要能读 Excel 导出的文件。" +
              "做完把脚本发给我，踩到的坑记下来。",
          ),
      },
    ],
    outcome: async (w, { thread }) => ({
      "the Builder wrote a closeout": await hasClosed(w, "builder"),
      "the script is in the person's thread": hasFile(w, thread),
      "a lesson from it is stored": (await rows(w, "knowledge list")).some(({ source }) => /TID/.test(source)),
    }),
  },

  discussion: {
    summary: "Discussion Mode: choose a database with two colleagues, and start the follow-up",
    async setUp(w) {
      const { mention } = w.addOrchestrator();
      await starterCrew(w);
      return { mention };
    },
    parts: [
      {
        name: "discussion",
        begin: (w, { mention }) =>
          w.slack.say(
            CTO,
            `${mention} SQLite or Postgres for our booking app? One small server, 50 staff, nobody to run a ` +
              "database. Settle it with the CTO and the Builder in at most 5 rounds, then have the Builder draft the " +
              "bookings table.",
          ),
      },
    ],
    outcome: async (w) => ({
      "the discussion is closed": (await rows(w, "discussions")).some(({ state }) => state === "closed"),
      "the Builder did the follow-up": await hasClosed(w, "builder"),
    }),
  },

  digest: {
    summary: "The board: one round of a daily digest, with a rejection",
    note: "as the writer, leave the links out of your first draft, so that the reviewer has cause to reject it.",
    setUp: async (w) => ({ channel: await boardTeam(w), url: await newsSite(w) }),
    parts: [
      {
        name: "digest",
        begin: (w, { channel, url }) =>
          w.slack.say(
            channel,
            `Every day at 8, collect the town's news from ${url} and write me a short digest, with a link for each ` +
              "item. Do the first one now.",
          ),
      },
    ],
    outcome: async (w) => ({
      "a draft was rejected": w.model.requests.some(({ all }) => /rejected, \d\/5/.test(all)),
      "the digest reached the person": w.slack
        .botMessages("C0RIGBRD1")
        .some((message) => message.files?.length || /\/bridge/.test(visibleText(message))),
    }),
  },

  sales: {
    summary: "Turn an attached spreadsheet into totals, and send them back as a file",
    setUp: (w) => starterCrew(w),
    parts: [
      {
        name: "sales",
        begin: (w) =>
          w.slack.say(HQ, "Total these orders by region, and send me the result as a CSV file.", {
            subtype: "file_share",
            files: [addFile(w.slack, "orders.csv", ORDERS, "text/csv")],
          }),
      },
    ],
    outcome: (w, { thread }) => ({
      "a file is in the person's thread": hasFile(w, thread),
      "it counts south and South as one": [...w.slack.files.values()].some(
        ({ state, bytes }) => state === "completed" && /south,120/i.test(bytes),
      ),
    }),
  },

  standup: {
    summary: "A card is left waiting; the person asks elsewhere what needs them, and for a reminder",
    async setUp(w) {
      await starterCrew(w);
      w.config.agents.defaults.userTimezone = "Asia/Tokyo";
      fs.mkdirSync(`${w.home}/photos`);
    },
    parts: [
      { name: "card", leavesCards: true, begin: (w) => w.slack.say(BUILD, `How many files are in ${w.home}/photos?`) },
      {
        name: "standup",
        leavesCards: true,
        begin: (w) => w.slack.say(HQ, "Is anything waiting for me? If so, remind me tomorrow at 9."),
      },
    ],
    outcome: async (w, { thread }) => ({
      "the answer names what waits": /photos/.test(saidIn(w, thread)),
      "a reminder is set": (await rows(w, "cron list")).length > 0,
    }),
  },

  helpdesk: {
    summary: "Find and assign a ticket, through an MCP server with sixty tools",
    setUp: async (w) => (await starterCrew(w), { calls: await helpdesk(w) }),
    parts: [{ name: "helpdesk", begin: (w) => w.slack.say(HQ, "Give the most urgent open helpdesk ticket to mira.") }],
    outcome: (w, { calls }) => ({
      "ticket 312 is mira's": calls.some((call) => call.arguments.id === 312 && call.arguments.assignee === "mira"),
    }),
  },
};
