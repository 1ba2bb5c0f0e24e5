// Installing skills from folders and git repositories.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { askToRun, openCard, plainRequest, put, resultsOf } from "../rig/calls.mjs";
import { FORGE_TOKEN, makeForge } from "../rig/forge.mjs";
import { click, OPS, sleep, visibleText } from "../rig/index.mjs";
import { startInternet } from "../rig/internet.mjs";
import { git, makeRepository } from "../rig/repository.mjs";

const skill = (name, metadata = {}) =>
  `---\nname: ${JSON.stringify(name)}\ndescription: Reads tides\nmetadata: ${JSON.stringify({ openclaw: metadata })}\n---\n`;
const shared = (w, ...parts) => path.join(w.gateway.stateDir, "skills", ...parts);
const install = (w, ...args) => w.gateway.cli("skills", "install", ...args);
const listed = (folder) => (fs.existsSync(folder) ? fs.readdirSync(folder).sort() : []);

async function refused(w, pattern, ...args) {
  const { code, all } = await w.gateway.run(["skills", "install", ...args]);
  assert.equal(code, 1, all);
  assert.match(all, pattern);
}

/** A branch whose tree is made by hand, as git's own commands would refuse to. */
function craft(repository, branch, makeEntries) {
  const run = (input, ...words) => execFileSync("git", words, { cwd: repository, input, encoding: "utf8" }).trim();
  const blob = `100644 blob ${run(skill(branch), "hash-object", "-w", "--stdin")}`;
  const tree = (entries) => `040000 tree ${run(entries.map((entry) => `${entry}\n`).join(""), "mktree")}`;
  const top = tree([`${blob}\tSKILL.md`, ...makeEntries(blob, tree)]).split(" ")[2];
  git(repository, "branch", branch, git(repository, "commit-tree", "-m", branch, top));
}

export default {
  async "a folder is installed without its links and keys, with what it needs, and replaced only when asked"(w) {
    const source = path.join(w.home, "my skill");
    const needs = { primaryEnv: "TIDE_KEY", requires: { bins: ["sh", "no-such-tool"], env: ["TIDE_KEY"] } };
    put(path.join(source, "SKILL.md"), skill("tides", needs));
    for (const name of ["bin/运行.sh", ".env", ".git/config", "odd\nname", "../secret"])
      put(path.join(source, name), "x");
    fs.chmodSync(path.join(source, "bin/运行.sh"), 0o755);
    fs.symlinkSync(path.join(w.home, "secret"), path.join(source, "leak"));
    fs.symlinkSync(source, path.join(source, "loop"));
    execFileSync("mkfifo", [path.join(source, "pipe")]);
    await w.start();

    const preview = await install(w, source, "--dry-run");
    assert.match(preview, /Needs: the program sh, the program no-such-tool, the variable TIDE_KEY/);
    assert.match(preview, /For .*builder.*: not ready: it needs the program no-such-tool, the variable TIDE_KEY/);
    assert.match(preview, /skills\.entries\.tides\.apiKey/);
    for (const name of [".env", "leak", "loop", "pipe", "odd\\nname"]) assert.ok(preview.includes(`"${name}" (`), name);
    assert.deepEqual(listed(shared(w)), []);
    assert.equal(await install(w, source), preview.replace("Would install", "Installed"));
    assert.deepEqual(listed(shared(w, "tides")), ["SKILL.md", "bin"]);
    fs.accessSync(shared(w, "tides/bin/运行.sh"), fs.constants.X_OK);

    put(path.join(source, "SKILL.md"), skill("tides"));
    fs.rmSync(path.join(source, "bin"), { recursive: true });
    await refused(w, /there already.*--force/, source);
    assert.match(await install(w, ".", "--force", { cwd: source }), /: ready\n/);
    assert.deepEqual([listed(shared(w)), listed(shared(w, "tides"))], [["tides"], ["SKILL.md"]]);
    // The folders are looked at again only after a few milliseconds.
    await sleep(100);
    assert.match((await plainRequest(w)).system, /- tides \(.*SKILL.md\): Reads tides/);
    assert.match(await install(w, source, "--agent", "CTO"), /For cto: ready; .* has the same name/);
  },

  async "no name or link leads a skill out of its folder, and what is no skill is refused"(w) {
    w.save();
    const source = path.join(w.home, "source");
    await refused(w, /neither a folder nor a git URL/, source);
    put(path.join(source, "README.md"), "");
    await refused(w, /no SKILL\.md/, source);
    put(path.join(source, "SKILL.md"), "No front matter.");
    await refused(w, /between two --- lines/, source);
    put(path.join(source, "SKILL.md"), skill("../../潮汐 表"));
    await refused(w, /inside the source/, source, "--path", "a/../..");
    await refused(w, /will not do for a folder/, source, "--as", "..");
    await refused(w, /not an agent/, source, "--agent", "nobody");
    await install(w, source);
    assert.deepEqual(listed(shared(w)), ["潮汐-表"]);

    const outside = path.join(w.home, "outside");
    fs.mkdirSync(outside);
    fs.symlinkSync(outside, w.workspace("builder", "skills"));
    await refused(w, /outside|leads out/, source, "--agent", "builder");
    assert.deepEqual(listed(outside), []);

    put(path.join(source, "big"), "");
    fs.truncateSync(path.join(source, "big"), 32 << 20);
    await refused(w, /at most 2000 files and 32 MB/, source, "--force");
    assert.deepEqual(listed(shared(w, "潮汐-表")), ["README.md", "SKILL.md"]);
  },

  async "a repository gives one of its skills at a ref, and a crafted tree does no harm"(w) {
    w.save();
    const repository = path.join(w.home, "pack");
    const url = `file://${repository}`;
    makeRepository(repository, {
      "skills/a/SKILL.md": skill("a"),
      "skills/b/SKILL.md": skill(""),
      "skills/b/empty": "",
    });
    const first = git(repository, "rev-parse", "HEAD");
    fs.symlinkSync("../../../secret", path.join(repository, "skills/b/leak"));
    git(repository, "add", ".");
    git(repository, "commit", "-m", "second");
    await refused(w, /2 skills.*skills\/a, skills\/b/, url);
    await refused(w, /no folder skills\/c/, url, "--path", "skills/c");
    await refused(w, /could not fetch.*nowhere/, url, "--ref", "nowhere");
    await refused(w, /not the name of a branch/, url, "--ref=--upload-pack=x");
    assert.match(await install(w, url, "--path", "./skills/b/"), /Installed b \(2 files[^]*"leak" \(a link/);
    const pinned = await install(w, url, "--path", "skills/b", "--ref", first, "--force");
    assert.ok(pinned.includes(`commit ${first.slice(0, 12)}`) && !pinned.includes("leak"));
    assert.deepEqual(listed(shared(w, "b")), ["SKILL.md", "empty"]);

    craft(repository, "climb", (blob, tree) => ["..", ".GIT"].map((name) => `${tree([`${blob}\tloose`])}\t${name}`));
    assert.match(await install(w, url, "--ref", "climb"), /"\.\.\/loose" \(an unsafe name\)/);
    craft(repository, "bomb", (blob, tree) => {
      let level = blob;
      for (let depth = 0; depth < 12; depth++) level = tree([..."0123456789"].map((name) => `${level}\t${name}`));
      return [`${level}\tdeep`];
    });
    await refused(w, /over 50000 files and folders/, url, "--ref", "bomb");
    assert.deepEqual([listed(shared(w)), listed(shared(w, "climb"))], [["b", "climb"], ["SKILL.md"]]);
    assert.ok(!listed(path.join(w.gateway.stateDir, "crewd")).some((name) => name.startsWith("skill-")));

    git(w.home, "config", "-f", ".gitconfig", `url.${url}.insteadOf`, "https://github.com/ada/pack");
    assert.match(await install(w, "https://github.com/ada/pack/tree/main/skills/a"), /Installed a /);
    assert.match(await install(w, "git:ada/pack@climb", "--as", "again"), /Installed again /);
  },

  async "Ops installs from a public repository, for one agent, and fetches nothing before an owner approves"(w) {
    const [app, url] = [path.join(w.home, "app"), "https://forge.test/ada/app.git"];
    const forge = makeForge(w, app, url);
    put(path.join(app, "SKILL.md"), skill("tides", { requires: { bins: ["no-such-tool"] } }));
    git(app, "add", ".");
    git(app, "commit", "-m", "Tides");
    git(app, "push", path.join(w.home, "forge/ada/app.git"), "main");
    const authorization = `Basic ${btoa(`anyone:${FORGE_TOKEN}`)}`;
    const internet = await startInternet(w, {
      "forge.test": (request, ...rest) =>
        forge.site({ ...request, headers: { ...request.headers, authorization } }, ...rest),
    });
    w.gateway.env.NO_PROXY = "127.0.0.1,localhost";
    await w.start();

    const call = (args) => ["gateway", { action: "skills.install", agent: "builder", ...args }];
    const others = [app, `file://${app}`, "https://ada:key@forge.test/ada/app.git"].map((url) => call({ url }));
    for (const told of await resultsOf(w, others, OPS)) assert.match(told, /public repository's https address/);
    const question = askToRun(w, [call({ url, ref: "main" })], OPS);
    const card = await openCard(w, question);
    assert.match(visibleText(card), /for builder from .*forge\.test\/ada\/app\.git.* at main/);
    assert.deepEqual(internet.tunnels, []);
    click(w.slack, card, /^approve$/i);
    await w.answered(question);
    assert.match(w.model.requests.at(-1).all, /For builder: not ready: it needs the program no-such-tool/);
    assert.deepEqual([listed(w.workspace("builder", "skills")), listed(shared(w))], [["tides"], []]);
  },
};
