// Everything that Discord's own scenarios use.
import { Chat } from "../chat.mjs";

export { AppFlag, GUEST, GUILD, OWNER, Right, Type } from "./basics.mjs";
export { buttonsOf, click, slashCommand } from "./interactions.mjs";

export const POST = "POST /channels/:id/messages";
export const HOOK = "POST /webhooks/:id/:text";
export const route = (name) => (call) => call.route === name;

/** Each scenario is given the world, and {chat, discord, bot, guild, ...desks} for a crew that has not been started. */
export const onDiscord = (scenarios) =>
  Object.fromEntries(
    Object.entries(scenarios).map(([title, play]) => [
      title,
      async (w) => {
        const chat = await Chat.open(w, "discord");
        const { discord, bots } = chat.venue;
        const guild = () => Object.values(chat.section.guilds)[0];
        return play(w, { chat, discord, bot: bots[0].app, guild, ...chat.desks });
      },
    ]),
  );
