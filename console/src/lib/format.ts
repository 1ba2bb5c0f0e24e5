// Numbers and times, in the reader's locale.

const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat(undefined, { style: "currency", currency: "USD" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export const count = (value: number) => compact.format(value);
export const money = (value: number) => dollars.format(value);

/** What was spent, where some of the tokens may have no known price. */
export function cost(usd: number, unpricedTokens: number) {
  if (!unpricedTokens) return money(usd);
  return usd > 0 ? `${money(usd)} + unknown` : "price unknown";
}
export const plural = (value: number, one: string, many = `${one}s`) => `${count(value)} ${value === 1 ? one : many}`;
export const kilobytes = (bytes: number) => `${(bytes / 1000).toFixed(1)} KB`;
export const clockTime = (time: string) => new Date(time).toLocaleTimeString();

/** "in_review" becomes "In review". */
export const words = (name: string) => name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " ");

export function span(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return `${String(Math.max(0, Math.floor(milliseconds / 1000)))} s`;
  if (minutes < 60) return `${String(minutes)} min`;
  return minutes < 1440 ? `${String(Math.floor(minutes / 60))} h` : `${String(Math.floor(minutes / 1440))} d`;
}

export function relative(time: string, now: number): string {
  const age = now - Date.parse(time);
  if (Math.abs(age) < 60_000) return "just now";
  if (Math.abs(age) > 7 * 86_400_000) return day.format(new Date(time));
  return age > 0 ? `${span(age)} ago` : `in ${span(-age)}`;
}
