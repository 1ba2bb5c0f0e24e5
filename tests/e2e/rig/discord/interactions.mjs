// Buttons and slash commands: what a person does, and the calls by which a bot answers.
import { randomUUID } from "node:crypto";
import { check, fail, OWNER } from "./basics.mjs";
import { channelJson, memberJson, messageJson } from "./views.mjs";
import { change, contentOf } from "./writing.mjs";

/** Gains `answer`, the bot's callback. With no socket open, or no callback within 3 s, the person sees a failure. */
function interact(discord, bot, channelId, user, fields) {
  const channel = discord.channel(channelId);
  const member = memberJson(discord, channel.guild_id, user);
  const [id, token] = [discord.nextId(), `rig-interaction-secret-${randomUUID()}`];
  const interaction = { id, token, bot, channelId, at: performance.now(), message: fields.message };
  discord.interactions.set(id, interaction);
  if (!bot.sockets.size) return interaction;
  bot.dispatch("INTERACTION_CREATE", {
    ...{ id, token, version: 1, application_id: bot.appId, locale: "en-US", entitlements: [] },
    ...{ guild_id: channel.guild_id, channel_id: channelId, channel: channelJson(discord, channel) },
    ...(member ? { member: { ...member, permissions: "0" } } : { user: discord.users.get(user) }),
    app_permissions: String(discord.rights(bot.id, channel)),
    authorizing_integration_owners: {},
    ...fields,
  });
  return interaction;
}

export const buttonsOf = (message) => (message.components ?? []).flatMap((row) => row.components);

/** `button` is a label, or a button that a stale screen still shows. */
export function click(discord, message, button, user = OWNER) {
  const { custom_id } = button.custom_id ? button : buttonsOf(message).find(({ label }) => label === button);
  const bot = [...discord.bots.values()].find((b) => b.id === message.author.id || b.appId === message.application_id);
  const fields = { type: 3, data: { component_type: 2, custom_id }, message: messageJson(discord, message, bot) };
  return interact(discord, bot, message.channel_id, user, fields);
}

/** Picks a command from the bot's menu. `text` goes into its first option. */
export function slashCommand(discord, bot, channelId, name, text, user = OWNER) {
  const command = bot.commands.find((one) => one.name === name);
  const options = text && [{ name: command.options[0].name, type: 3, value: text }];
  return interact(discord, bot, channelId, user, { type: 2, data: { id: command.id, type: 1, name, options } });
}

function respond(discord, { bot, channelId }, request) {
  const fields = { author: bot.user, type: 20, webhook_id: bot.appId, application_id: bot.appId };
  const message = { ...contentOf(discord, request), ...fields };
  if (!(message.flags & 64)) return discord.publish(channelId, message, request.body.allowed_mentions);
  const hidden = { ...message, id: discord.nextId(), channel_id: channelId, mentions: [] };
  discord.ephemeral.push(hidden);
  return hidden;
}

function callback(discord, _, request, id, token) {
  const interaction = discord.interactions.get(id);
  if (interaction?.token !== token || performance.now() - interaction.at > discord.interactionMs) fail(10062);
  if (interaction.answer) fail(40060);
  const { type, data = {} } = request.body;
  check([4, 5].includes(type) || (interaction.message && [6, 7].includes(type)), "type");
  if (type === 4 && !data.content) fail(50006);
  if (type === 4 || type === 5) interaction.original = respond(discord, interaction, { body: data });
  else interaction.original = interaction.message;
  if (type === 7) change(discord, interaction.bot, { body: data }, interaction.message, interaction.message.author.id);
  interaction.answer = request.body;
}

const byToken = (act) => (discord, _, request, id, token) => {
  const interaction = [...discord.interactions.values()].find((one) => one.token === token && one.answer);
  return act(discord, interaction ?? fail(10015), request);
};

export const interactionRoutes = {
  "POST /interactions/:id/:text/callback": callback,
  "PATCH /webhooks/:id/:text/messages/@original": byToken((discord, { bot, original }, request) =>
    original.flags & 64
      ? messageJson(discord, Object.assign(original, contentOf(discord, request), { flags: 64 }), bot)
      : change(discord, bot, request, original, original.author.id),
  ),
  "DELETE /webhooks/:id/:text/messages/@original": byToken((discord, { original }) => {
    if (original.flags & 64) discord.ephemeral = discord.ephemeral.filter((message) => message !== original);
    else discord.remove(original);
  }),
};

/** A follow-up, which has the path of a webhook's post. */
export const followUp = byToken((discord, interaction, request) =>
  messageJson(discord, respond(discord, interaction, request), interaction.bot),
);
