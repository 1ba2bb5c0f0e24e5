// Git repositories, as a person would have them.
import { execFileSync } from "node:child_process";
import path from "node:path";
import { put } from "./calls.mjs";

const ENV = { PATH: process.env.PATH, GIT_CONFIG_NOSYSTEM: "1" };
const PERSON = ["-c", "gc.auto=0", "-c", "user.name=Person", "-c", "user.email=person@example.com"];

/** @type {(folder: string, ...words: string[]) => string} */
export const git = (folder, ...words) =>
  execFileSync("git", [...PERSON, ...words], { cwd: folder, env: ENV, encoding: "utf8", stdio: "pipe" }).trim();

/**
 * One commit on main, named "first".
 * @param {string} folder
 * @param {Record<string, string>} files
 */
export function makeRepository(folder, files) {
  for (const [name, text] of Object.entries(files)) put(path.join(folder, name), text);
  git(folder, "init", "-b", "main");
  git(folder, "add", ".");
  git(folder, "commit", "-qm", "first");
}
