// Numbers and times, in the reader's locale.
import { t, translated, type Phrase } from "./words";

const compact = new Intl.NumberFormat(undefined, { notation: "compact", maximumFractionDigits: 1 });
const dollars = new Intl.NumberFormat(undefined, { style: "currency", currency: "USD" });
const day = new Intl.DateTimeFormat(undefined, { month: "short", day: "numeric" });

export const count = (value: number) => compact.format(value);
/** A cost too small for a cent is still not nothing. */
export const money = (value: number) =>
  value > 0 && value < 0.005 ? `<${dollars.format(0.01)}` : dollars.format(value);

/** What was spent, where some of the tokens may have no known price. */
export function cost(usd: number, unpricedTokens: number) {
  if (!unpricedTokens) return money(usd);
  return usd > 0 ? t("{0} + unknown", money(usd)) : t("price unknown");
}
export const plural = (value: number, one: Phrase, many: Phrase) => t(value === 1 ? one : many, count(value));
export const kilobytes = (bytes: number) => `${(Math.ceil(bytes / 100) / 10).toFixed(1)} KB`;
export const clockTime = (time: string) => new Date(time).toLocaleTimeString();

/** "in_review" becomes "In review". */
export const words = (name: string) => translated(name.charAt(0).toUpperCase() + name.slice(1).replaceAll("_", " "));

export function span(milliseconds: number): string {
  const minutes = Math.floor(milliseconds / 60_000);
  if (minutes < 1) return t("{0} s", Math.max(0, Math.floor(milliseconds / 1000)));
  if (minutes < 60) return t("{0} min", minutes);
  return minutes < 1440 ? t("{0} h", Math.floor(minutes / 60)) : t("{0} d", Math.floor(minutes / 1440));
}

export function relative(time: string, now: number): string {
  const age = now - Date.parse(time);
  if (Math.abs(age) < 60_000) return t("just now");
  if (Math.abs(age) > 7 * 86_400_000) return day.format(new Date(time));
  return age > 0 ? t("{0} ago", span(age)) : t("in {0}", span(-age));
}
