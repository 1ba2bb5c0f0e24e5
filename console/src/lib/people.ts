// Slack's messages name their sender and the people they mention by id, so the gateway is asked for the names.
import { useCallback, useEffect, useState } from "preact/hooks";
import { get, pathOf } from "./api";
import { localOwner } from "./crew";
import { t } from "./words";

const slackUserId = /^[UW][A-Z\d]{8,}$/;

/** The id is the first group. */
export const mention = /<@(\w{1,32})(?:\|[^<>\n]{0,80})?>/g;
/** Each look-up may be a call to Slack, and anyone can write a text that is full of ids. */
const mostNamesInText = 50;
const askAgainAfter = 60_000;

const names = new Map<string, Promise<string>>();
/** One look-up at a time, so that a slow Slack leaves the browser's few connections to the page. */
let latest = Promise.resolve("");

async function lookUp(id: string): Promise<string> {
  const name = (await get<{ name: string }>(pathOf("people", id)).catch(() => undefined))?.data.name ?? "";
  if (name === "") setTimeout(() => names.delete(id), askAgainAfter);
  return name;
}

function nameOf(id: string): Promise<string> {
  const name = names.get(id) ?? (latest = latest.then(() => lookUp(id)));
  names.set(id, name);
  return name;
}

/** Those of these people's names that are known so far, by id. */
function useNames(ids: string[]): ReadonlyMap<string, string> {
  const [found, setFound] = useState(new Map<string, string>());
  const wanted = [...new Set(ids.filter((id) => slackUserId.test(id)))].slice(0, mostNamesInText);
  useEffect(() => {
    for (const id of wanted) void nameOf(id).then((name) => name && setFound((last) => new Map(last).set(id, name)));
  }, [wanted.join()]);
  return found;
}

/** What to call a sender who is given by name or by id. The id stands in until the name is known. */
export function useSenderName(sender: string): string {
  const name = useNames([sender]).get(sender);
  return sender === localOwner ? t("You") : (name ?? sender);
}

/** How to write each mention in `text`, given its id. It is another function only once another name is known. */
export function useMentions(text: string): (id: string) => string {
  const found = useNames(Array.from(text.matchAll(mention), ([, id = ""]) => id));
  return useCallback((id) => `@${id === localOwner ? t("you") : (found.get(id) ?? id)}`, [found]);
}

/** Plain text, with names for its mentions. */
export function useNamed(text: string): string {
  const write = useMentions(text);
  return text.replace(mention, (_, id: string) => write(id));
}
