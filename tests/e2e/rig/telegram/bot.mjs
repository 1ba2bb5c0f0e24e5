// One bot: its settings in BotFather, and its queue of updates.
import { randomInt } from "node:crypto";
import { changed } from "../wait.mjs";
import { TelegramError } from "./basics.mjs";

const CONFLICT = "Conflict: terminated by other getUpdates request; make sure that only one bot instance is running";

export class Bot {
  /** With privacy mode on, a bot that is no admin gets only commands and replies to itself. */
  privacy = false;
  /** Bot-to-Bot Communication Mode. */
  hearsBots = false;
  /** Topics in private chats. */
  hasTopics = false;
  webhook = "";
  commands = [];
  /** Updates that no offset has confirmed. */
  updates = [];
  /** What the last caller asked for. It starts as another program might have left it. */
  allowedUpdates = ["message"];
  /** How many polls have begun. */
  polls = 0;
  /** Its private chats and basic groups number their messages from this one counter. */
  lastMessageId = 100;
  #nextUpdateId = randomInt(1e8, 9e8);
  #waiting;

  constructor(name, id) {
    this.name = name;
    this.id = id;
    this.username = `${name}_rig_bot`;
    this.token = `${id}:AA${`rig-secret-of-${name}-`.padEnd(33, "Q7b_")}`;
    this.user = { id, is_bot: true, first_name: name, username: this.username };
  }

  /** Whether a poll is open. */
  get listening() {
    return Boolean(this.#waiting);
  }

  /** As after a silent week. */
  restartUpdateIds(at = 7) {
    this.#nextUpdateId = at;
  }

  push(type, content) {
    if (this.allowedUpdates.length && !this.allowedUpdates.includes(type)) return;
    this.updates.push({ update_id: this.#nextUpdateId++, [type]: content });
    this.#waiting?.();
    changed();
  }

  /** getUpdates. `closed` settles when the caller has gone. */
  async poll({ offset = 0, limit = 100, timeout = 0, allowed_updates }, closed) {
    if (this.webhook) {
      throw new TelegramError(409, "Conflict: can't use getUpdates method while webhook is active; use deleteWebhook");
    }
    this.polls += 1;
    this.#waiting?.(new TelegramError(409, CONFLICT));
    this.allowedUpdates = allowed_updates ?? this.allowedUpdates;
    const wanted = () => (offset < 0 ? this.updates.slice(offset) : this.updates.filter((u) => u.update_id >= offset));
    this.updates = wanted();
    if (!this.updates.length && timeout > 0) await this.#wait(timeout, closed);
    return wanted().slice(0, Math.min(limit, 100));
  }

  #wait(seconds, closed) {
    return new Promise((resolve, reject) => {
      const end = (error) => {
        clearTimeout(timer);
        if (this.#waiting === end) this.#waiting = undefined;
        return error ? reject(error) : resolve();
      };
      const timer = setTimeout(end, seconds * 1000);
      this.#waiting = end;
      closed.then(() => end());
      changed();
    });
  }
}
