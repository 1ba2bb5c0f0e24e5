// The people and chats that scenarios start with, and Telegram's errors.
export const OWNER = { id: 5_000_000_001, is_bot: false, first_name: "Olive", username: "olive" };
export const GUEST = { id: 5_000_000_002, is_bot: false, first_name: "Gus", last_name: "Guest" };
/** Stands in `from` for an admin who writes as the group. */
export const ANONYMOUS = { id: 1_087_968_824, is_bot: true, first_name: "Group", username: "GroupAnonymousBot" };
/** The topic of a forum's messages that are in no other. */
export const GENERAL = 1;

export class TelegramError extends Error {
  constructor(code, description, parameters) {
    super(description);
    this.body = { ok: false, error_code: code, description, parameters };
  }
}

export function badRequest(why, parameters) {
  throw new TelegramError(400, `Bad Request: ${why}`, parameters);
}

export function forbidden(why) {
  throw new TelegramError(403, `Forbidden: ${why}`);
}

export const now = () => Math.floor(Date.now() / 1000);
