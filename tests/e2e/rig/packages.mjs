// One small package for each of npm, pip, cargo and Go, as the files of a registry.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import { put } from "./calls.mjs";

const ZIP = "import sys, zipfile\nwith zipfile.ZipFile(sys.argv[1], 'w') as z:\n  for f in sys.argv[2:]: z.write(f)";
const digest = (kind, bytes, encoding) => createHash(kind).update(bytes).digest(encoding);

function archive(w, kind, files) {
  const cwd = fs.mkdtempSync(path.join(w.home, "package-"));
  for (const [name, text] of Object.entries(files)) put(path.join(cwd, name), text);
  const [program, ...args] = kind === "zip" ? ["python3", "-c", ZIP] : ["tar", "czf"];
  execFileSync(program, [...args, "archive", ...Object.keys(files)], { cwd });
  return fs.readFileSync(path.join(cwd, "archive"));
}

/** `greet`, whose install script is `install`. */
export function npmFiles(w, origin, install) {
  const manifest = { name: "greet", version: "1.0.0", scripts: { install: "sh install.sh" } };
  const tarball = archive(w, "tar", {
    "package/package.json": JSON.stringify(manifest),
    "package/index.js": 'module.exports = "hello-from-npm";',
    "package/install.sh": install,
  });
  const dist = { tarball: `${origin}/greet.tgz`, integrity: `sha512-${digest("sha512", tarball, "base64")}` };
  const versions = { "1.0.0": { ...manifest, dist, hasInstallScript: true } };
  return { "/greet": { name: "greet", "dist-tags": { latest: "1.0.0" }, versions }, "/greet.tgz": tarball };
}

/** The index is at /simple, and links to `downloads`. */
export function pipFiles(w, downloads) {
  const name = "greet-1.0-py3-none-any.whl";
  const link = `<!DOCTYPE html><a href="${downloads}/${name}">${name}</a>`;
  const wheel = archive(w, "zip", {
    "greet.py": 'print("hello-from-pip")',
    "greet-1.0.dist-info/METADATA": "Metadata-Version: 2.1\nName: greet\nVersion: 1.0\n",
    "greet-1.0.dist-info/WHEEL": "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n",
    "greet-1.0.dist-info/RECORD": "",
  });
  return { "/simple/greet/": link, "/simple/pip/": link, [`/${name}`]: wheel };
}

export function cargoFiles(w, downloads) {
  const crate = archive(w, "tar", {
    "greet-1.0.0/Cargo.toml": '[package]\nname = "greet"\nversion = "1.0.0"\n',
    "greet-1.0.0/src/lib.rs": "// hello-from-cargo\n",
  });
  const entry = { name: "greet", vers: "1.0.0", deps: [], features: {}, cksum: digest("sha256", crate, "hex") };
  return { "/config.json": { dl: downloads }, "/gr/ee/greet": entry, "/greet/1.0.0/download": crate };
}

export function goFiles(w) {
  const mod = "module example.test/greet\n";
  const zip = archive(w, "zip", {
    "example.test/greet@v1.0.0/go.mod": mod,
    "example.test/greet@v1.0.0/greet.go": "package greet // hello-from-go\n",
  });
  const at = "/example.test/greet/@v/v1.0.0";
  return { [`${at}.info`]: { Version: "v1.0.0" }, [`${at}.mod`]: mod, [`${at}.zip`]: zip };
}
