// Keeps one play going, and takes the commands of play.mjs on a Unix socket.
import fs from "node:fs";
import net from "node:net";
import { native } from "../e2e/rig/gateway.mjs";
import { World } from "../e2e/rig/world.mjs";
import { JOBS } from "./jobs.mjs";
import { Play } from "./stage.mjs";
import { readReply, showChat, showReport, Viewer } from "./text.mjs";

const ABANDONED_MS = 3_600_000;
const settings = JSON.parse(process.argv[2]);
const world = await World.create(native("crewd", settings.crewd));
const play = new Play(world, JOBS[settings.job], settings);
const viewer = new Viewer();

async function end() {
  fs.rmSync(settings.socket, { force: true });
  await world.destroy();
  process.exit();
}

async function next({ onlyNew }) {
  const request = await play.next();
  if (request) return viewer.show(request, world.model.requests.indexOf(request) + 1, onlyNew);
  if (settings.person)
    return `${showChat(world)}\n\nThe crew is idle. \`say\` or \`press\` as the person, or \`stop\`.`;
  return `${await showReport(play)}\n\nThe job is over. \`chat\` shows what the person saw, and \`stop\` ends the play.`;
}

const COMMANDS = {
  next,
  reply: (command) => (play.reply(readReply(command.text)), next(command)),
  say: (command) => (play.say(command.text), next(command)),
  press: (command) => (play.press(command.text), next(command)),
  chat: () => showChat(world),
  report: () => showReport(play),
  stop: () => showReport(play),
};

async function serve(socket, command) {
  let answer;
  try {
    if (!Object.hasOwn(COMMANDS, command.verb)) throw new Error(`There is no "${command.verb}". Try \`help\`.`);
    answer = { text: await COMMANDS[command.verb](command) };
  } catch (error) {
    answer = { error: error.message };
  }
  socket.end(JSON.stringify(answer), command.verb === "stop" ? end : undefined);
}

try {
  await play.start();
  const abandoned = setTimeout(end, ABANDONED_MS);
  const server = net.createServer({ allowHalfOpen: true }, (socket) => {
    const parts = [];
    abandoned.refresh();
    socket.on("error", () => {}).on("data", (part) => parts.push(part));
    socket.on("end", () => serve(socket, JSON.parse(Buffer.concat(parts).toString())));
  });
  server.listen(settings.socket, () => process.send({}));
  process.once("SIGTERM", end);
} catch (error) {
  process.send({ error: error.message }, end);
}
