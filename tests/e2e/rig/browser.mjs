// Chromium, for the console. CHROMIUM names the program where it is not on the PATH.
import assert from "node:assert/strict";
import fs from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import { chromium } from "playwright-core";
import { Gate, PATIENCE_MS } from "./wait.mjs";

const MAC_PROGRAMS = ["Chromium", "Google Chrome"].map((name) => `/Applications/${name}.app/Contents/MacOS/${name}`);

function findChromium() {
  const onPath = process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, "chromium"));
  const found = process.env.CHROMIUM ?? [...onPath, ...MAC_PROGRAMS].find((file) => fs.existsSync(file));
  if (!found) throw new Error("there is no chromium on the PATH. Install it, or set CHROMIUM to a Chrome");
  return found;
}

/** Starting a browser costs more than most scenarios, so all share one. Playwright ends it when the process exits. */
let launched;
const sharedBrowser = () =>
  (launched ??= chromium.launch({ executablePath: findChromium(), args: ["--disable-gpu", "--disable-quic"] }));

/** An open browser keeps the process from ending by itself. */
export const closeBrowser = async () => (await launched)?.close();

export const consoleLink = async (w) => (await w.gateway.cli("console")).trim();

/**
 * Gives `play` a page that is signed in to the running gateway. It fails if the page threw, broke its content security
 * policy, opened a dialog or asked for anything from elsewhere.
 */
export async function inConsole(w, play, options = {}) {
  const context = await (await sharedBrowser()).newContext({ locale: "en-US", ...options });
  try {
    const page = await context.newPage();
    const faults = [];
    page.setDefaultTimeout(2 * PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("dialog", (dialog) => faults.push(`a dialog opened: ${dialog.message()}`));
    page.on(
      "request",
      (request) => request.url().startsWith(w.gatewayUrl) || faults.push(`asked for ${request.url()}`),
    );
    page.on("console", (line) => /Content Security Policy|Trusted/i.test(line.text()) && faults.push(line.text()));
    await page.goto(await consoleLink(w));
    await page.locator(".today").waitFor();
    await play(page).catch((error) => {
      throw new Error([...faults, error.message].join("\n"));
    });
    assert.deepEqual(faults, []);
  } finally {
    await context.close();
  }
}

export const press = (place, name) => place.getByRole("button", { name, exact: true }).click();
export const follow = (place, name) => place.getByRole("link", { name }).first().click();
export const shown = (place, text) => place.getByText(text).first().waitFor();

/**
 * Lets the next request that matches through, and keeps its answer from the page until `release()`.
 * `answered` resolves once the gateway has answered.
 */
export async function holdAnswer(page, pattern) {
  const [answered, released, passed] = [new Gate(), new Gate(), new Gate()];
  let taken = false;
  await page.route(pattern, async (route) => {
    if (taken) return route.fallback();
    taken = true;
    const response = await route.fetch();
    answered.open();
    await released.opened;
    await route.fulfill({ response });
    return passed.open();
  });
  return {
    answered: answered.opened,
    async release() {
      released.open();
      await passed.opened;
    },
  };
}

/** Lets the next request that matches reach the gateway, and drops its answer. */
export const loseAnswer = (page, pattern) =>
  page.route(pattern, (route) => route.fetch().then(() => route.abort()), { times: 1 });

/** Opens a view, and waits until it has its data. */
export async function visit(w, page, route) {
  await page.goto("about:blank");
  await page.goto(`${w.gatewayUrl}/#/${route}`);
  await page.locator("main h1").first().waitFor({ state: "attached" });
  await page.locator("[aria-busy]").last().waitFor({ state: "detached" });
}

/** What axe finds serious or critical in the page as it is. */
export async function accessibilityFaults(page) {
  await page.evaluate(createRequire(import.meta.url)("axe-core").source);
  const { violations } = await page.evaluate(() => globalThis.axe.run({ resultTypes: ["violations"], preload: false }));
  return violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map(({ html, failureSummary }) => `${id}: ${html}\n${failureSummary}`));
}

export const PHONE = { viewport: { width: 390, height: 740 }, isMobile: true, hasTouch: true };

/** Starts a thread in an agent's local channel. */
export async function say(page, channel, text) {
  await follow(page.getByLabel("Pages"), "Chat");
  await follow(page.getByLabel("Channels"), channel);
  await page.getByRole("heading", { name: `#${channel}` }).waitFor();
  await page.getByRole("textbox").fill(text);
  await page.keyboard.press("Enter");
  await shown(page.getByRole("log"), text);
}
