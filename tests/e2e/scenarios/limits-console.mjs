// The limits on what the console shows.
import assert from "node:assert/strict";
import { call } from "../rig/api.mjs";
import { inConsole, say, shown } from "../rig/browser.mjs";
import { resultsOf } from "../rig/calls.mjs";
import { says, startRoomy, text, times } from "../rig/cases.mjs";
import { CTO, replies, unknownCall, until } from "../rig/index.mjs";

export default {
  async "a message is shown as Markdown up to 40,000 characters"(w) {
    await w.start();
    const message = (word, length) => ({ text: `**${word}**`.padEnd(length, " words") });
    w.model.script = replies(message("bold", 40_000), message("raw", 40_001));
    await inConsole(w, async (page) => {
      await say(page, "cto", "One");
      await shown(page.locator(".agent .prose strong"), "bold");
      await say(page, "build", "Two");
      await shown(page.locator(".agent .verbatim"), "**raw**");
    });
  },

  async "the first 50 people that a message mentions are shown by name"(w) {
    await w.start();
    const ids = times(51, (i) => `U0PERSON${100 + i}`);
    const question = w.ask(CTO, { before: ids.map((id) => `<@${id}>`).join(" ") });
    await w.answered(question);
    await inConsole(w, async (page) => {
      const asked = [];
      await page.route(/people\/U0PERSON/, (route) => {
        asked.push(route.request().url().split("/").at(-1));
        return route.fulfill({ json: { name: `name-${asked.at(-1)}` } });
      });
      await page.goto(`${w.gatewayUrl}/#/chat/${CTO}/${question.ts}`);
      await shown(page.getByRole("log"), `@name-${ids[49]} @${ids[50]}`);
      assert.deepEqual(asked, ids.slice(0, 50));
    });
  },

  async "the decision queue shows 15 of a kind, and says that there are more"(w) {
    await w.start();
    w.slack.fault = ({ method }) => (method === "chat.postMessage" ? { error: "is_archived" } : undefined);
    times(16, () => w.ask(CTO));
    await until("16 parked replies", async () => (await w.gateway.json("inbox")).length === 16);
    await inConsole(w, async (page) => {
      await shown(page, "More appear as these are settled");
      assert.equal(await page.getByRole("article").count(), 15);
    });
  },

  async "steps are those of the latest 200 entries, with 2,000 bytes of each"(w) {
    await startRoomy(w);
    await w.served("/healthz", 200);
    const stepsAfter = async (count) => {
      const calls = times(count, (step) => unknownCall({ step, note: step ? "" : text(20_000) }));
      const { question } = await resultsOf(w, calls, CTO);
      return (await call(w, `/api/crewd/conversations/${CTO}/${question.ts}`)).json;
    };
    // The calls are one entry, and each result and the answer one more.
    const { steps, stepsCutAfter } = await stepsAfter(198);
    assert.equal(stepsCutAfter, null);
    assert.equal(steps.length, 198);
    says(steps[0].arguments, /^.{1500}\n\[… \d+ bytes left out …\]\n.{500}$/);
    const cut = await stepsAfter(199);
    assert.deepEqual([cut.steps, cut.stepsCutAfter], [[], cut.messages[0].sequence]);
  },
};
