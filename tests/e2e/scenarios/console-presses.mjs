// One gesture decides one thing, in a real browser.
import assert from "node:assert/strict";
import { follow, inConsole, press, shown } from "../rig/browser.mjs";
import { openCard } from "../rig/calls.mjs";
import { BUILD, forEach, until } from "../rig/index.mjs";
import { call, cast, posted } from "../rig/protocol.mjs";

const button = (page, name) => page.getByRole("button", { name, exact: true });

/** One click where the pointer is. The system says which it is of a series. */
async function clickHere(page, clickCount) {
  await page.mouse.down({ clickCount });
  await page.mouse.up({ clickCount });
}

async function selfUpdate(w, play) {
  await w.start();
  cast(w, { builder: [call("write", { path: "TOOLS.md", content: "A note.\n" }), "Done."] });
  await posted(w, w.ask(BUILD), "Done.");
  const state = async () => (await w.gateway.json("changes"))[0].state;
  await inConsole(w, async (page) => {
    await follow(page, "Knowledge");
    await follow(page, "Self-updates");
    await play(page);
    await button(page, "Confirm").click({ trial: true });
    assert.equal(await state(), "recorded");
    await press(page, "Confirm");
    await until("the revert", async () => (await state()) === "reverted");
  });
}

export default {
  async "a double click on Approve leaves the card that slides under the pointer"(w) {
    await w.start();
    for (const command of ["echo one", "echo two"]) {
      cast(w, { builder: [call("exec", { command, elevated: true, reason: "to ship it" })] });
      await openCard(w, w.ask(BUILD));
    }
    await inConsole(w, async (page) => {
      await until("two cards", async () => (await button(page, "Approve").count()) === 2);
      await button(page, "Approve").first().click();
      await until("one card", async () => (await button(page, "Approve").count()) === 1);
      await button(page, "Approve").hover();
      await clickHere(page, 2);
      await w.quiet();
      assert.equal((await w.gateway.json("inbox")).length, 1);
      await press(page, "Approve");
      await shown(page, "Nothing needs you");
    });
  },

  ...forEach(
    {
      "a double click": (page) => button(page, "Revert").dblclick(),
      async "a pair of taps that the system does not count"(page) {
        await button(page, "Revert").hover();
        await page.clock.install();
        await page.clock.pauseAt(Date.now() + 60_000);
        await clickHere(page, 1);
        await button(page, "Confirm").hover({ force: true });
        await clickHere(page, 1);
        await page.clock.resume();
      },
      async "Enter held down"(page) {
        await button(page, "Revert").focus();
        await page.keyboard.down("Enter");
        await button(page, "Confirm").click({ trial: true });
        await page.keyboard.down("Enter");
        await page.keyboard.up("Enter");
      },
    },
    (how) => `${how} on Revert does not confirm it`,
    selfUpdate,
  ),
};
