// A crew on Telegram with a config as OpenClaw's users write it, for scenarios about what is particular to Telegram.
import assert from "node:assert/strict";
import { Chat } from "../chat.mjs";
import { until } from "../wait.mjs";

/** It has one bot, whose DMs the owner may use, and no groups. */
async function open(w) {
  const chat = await Chat.open(w, "telegram", { agents: [] });
  const { section, venue } = chat;
  const { telegram } = venue;
  const bot = venue.bots[0].own;
  const postsWith = (text, where) => telegram.botMessages(where).filter((message) => message.text.includes(text));
  const posted = (text, where) => until(`post with "${text}"`, () => postsWith(text, where)[0], w.patience);
  return {
    telegram,
    venue,
    section,
    bot,
    dm: telegram.dm(bot),
    postsWith,
    posted,
    start: () => chat.start(),
    stop: (signal) => chat.stop(signal),

    /** Makes a group, and lists it. */
    group(rules = { requireMention: false }, options = {}) {
      const group = telegram.addGroup("Crew", options);
      section.groups = { ...section.groups, [group.id]: rules };
      return group;
    },

    /** As World.ask. */
    ask(where, { before = "", ...fields } = {}) {
      const markers = w.markers();
      return Object.assign(telegram.say(where, `${before} ${markers.ask}`.trim(), fields), markers);
    },

    /** Returns the answer. */
    async answeredOnce({ ans }) {
      await posted(ans);
      await w.quiet();
      assert.equal(postsWith(ans).length, 1, `copies of ${ans}`);
      return postsWith(ans)[0];
    },

    /** The keys of all sessions. */
    sessions: async () => (await w.gateway.sql("SELECT key FROM sessions ORDER BY key")).trim().split("\n"),
  };
}

/** Each scenario is given the world, and a stage whose gateway has not been started. */
export const onTelegram = (scenarios) =>
  Object.fromEntries(Object.entries(scenarios).map(([title, play]) => [title, async (w) => play(w, await open(w))]));
