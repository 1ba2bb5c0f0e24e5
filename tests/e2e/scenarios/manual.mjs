// The manual agrees with the binary, and with itself.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { generatedPages } from "../../../scripts/update-docs.mjs";

const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const read = (file) => fs.readFileSync(path.join(ROOT, file), "utf8");
const proseOf = (file) => read(file).replace(/^```[^]*?^```/gm, "");
const pagesIn = (folder) =>
  fs
    .readdirSync(path.join(ROOT, folder))
    .filter((name) => name.endsWith(".md"))
    .map((name) => path.join(folder, name));
const PAGES = [".", "docs", "docs/guides", "docs/reference"].flatMap(pagesIn);

/** As GitHub makes them. */
const anchorsOf = (file) =>
  [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, "")
      .replaceAll(" ", "-"),
  );

export default {
  async "the generated pages are current"(w) {
    w.workload = 8;
    const crewd = (...args) => w.gateway.cli(...args, { ms: w.patience });
    for (const [file, text] of Object.entries(await generatedPages(crewd)))
      assert.ok(read(file) === text, `${file} is out of date: run scripts/update-docs.mjs`);
  },

  async "the list of settings gives ranges, choices and defaults, also beneath names of the user's"(w) {
    const keys = (start) => w.gateway.json("config", "keys", start);
    assert.deepEqual(await keys("limits.hops"), [
      { key: "limits.hops", file: "crewd.json", default: "32", values: "0 to 10000" },
    ]);
    assert.match(
      (await keys("channels.telegram.groups.<name>.topics.<name>.requireM"))[0].values,
      /true, false|false, true/,
    );
    assert.equal((await keys("channels.slack.botToken"))[0].values, "a secret");
    assert.deepEqual(await keys("nonsense"), []);
  },

  async "every link leads to a file, and to a heading there"() {
    const others = fs.readdirSync(path.join(ROOT, "tests")).flatMap((name) => pagesIn(`tests/${name}`));
    const broken = [...PAGES, ...others].flatMap((page) =>
      [...proseOf(page).matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g)]
        .filter(([, file, anchor]) => {
          const target = file ? path.join(path.dirname(page), file) : page;
          return !fs.existsSync(path.join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
        })
        .map(([link]) => `${page}: ${link}`),
    );
    assert.deepEqual(broken, []);
  },

  async "every example of a config has only keys and values that crewd takes"(w) {
    const faults = [];
    for (const page of PAGES) {
      for (const [, example] of read(page).matchAll(/^```json5\n([^]*?)^```/gm)) {
        const isCrewds = example.includes("// crewd.json");
        // Some keys are read only where there is an account.
        const whole = example.startsWith("{") ? example : `{ channels: { slack: {} },\n${example}}`;
        w.gateway.writeFile("openclaw.json", isCrewds ? w.config : whole);
        w.gateway.writeFile("crewd.json", isCrewds ? example : {});
        const { errors, warnings } = JSON.parse((await w.gateway.run(["config", "validate", "--json"])).stdout);
        const unknown = warnings.filter((warning) => /is not a setting|does not act on|must be/.test(warning));
        faults.push(...[...errors, ...unknown].map((fault) => `${page}: ${fault}`));
      }
    }
    assert.deepEqual(faults, []);
  },
};
