// Scenarios that are Feishu's alone.
import { Chat } from "../chat.mjs";

/** Each is given the world and {chat, feishu, app, ask}. `ask` takes the simulator's own options, as its `say` does. */
export const onFeishu = (scenarios) =>
  Object.fromEntries(
    Object.entries(scenarios).map(([title, play]) => [
      title,
      async (w) => {
        const chat = await Chat.open(w, "feishu");
        const { feishu, bots } = chat.venue;
        const ask = (room, extra) => {
          const markers = w.markers();
          const stored = feishu.say(room, markers.ask, extra);
          return { ...markers, stored, room, id: stored.id, thread: stored.thread && stored.root?.id };
        };
        await play(w, { chat, feishu, app: bots[0].app, ask });
      },
    ]),
  );
