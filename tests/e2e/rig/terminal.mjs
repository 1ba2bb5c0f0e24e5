// A command of crewd's on a terminal, through util-linux's `script`.
import { spawn } from "node:child_process";
import { changed, until } from "./wait.mjs";

/** `use` is given {answer, screen}. The command is interrupted when it returns. */
export async function onTerminal(w, words, use) {
  const env = { ...w.gateway.env, CREWD: w.gateway.kind.argv[0], SHELL: "/bin/sh", NO_COLOR: "1" };
  const terminal = spawn("script", ["-qefc", `exec "$CREWD" ${words}`, "/dev/null"], { cwd: w.home, env });
  let [screen, seen] = ["", 0];
  terminal.stdout.on("data", (bytes) => ((screen += bytes), changed()));
  terminal.stdin.on("error", () => {}); // It may have ended by itself.
  terminal.on("exit", changed);
  const answer = async (question, text) => {
    await until(question, () => screen.includes(question, seen), w.patience);
    seen = screen.length;
    terminal.stdin.write(`${text}\n`);
  };
  try {
    await use({ answer, screen: () => screen });
  } finally {
    terminal.stdin.write("\x03");
    await until(`end of ${words}`, () => terminal.exitCode !== null).finally(() => terminal.kill("SIGKILL"));
  }
}
