// Text and its entities. Offsets count UTF-16 units, as JavaScript's strings do.
import { badRequest } from "./basics.mjs";

const TYPES = {
  a: "text_link",
  b: "bold",
  blockquote: "blockquote",
  code: "code",
  del: "strikethrough",
  em: "italic",
  i: "italic",
  ins: "underline",
  pre: "pre",
  s: "strikethrough",
  strike: "strikethrough",
  strong: "bold",
  "tg-spoiler": "spoiler",
  u: "underline",
};
const NAMED = { lt: "<", gt: ">", amp: "&", quot: '"' };
const TOKEN = /<(\/?)([a-z-]+)((?:\s+[a-z-]+(?:="[^"<>]*")?)*)\s*>|[^<>]+|[<>]/g;

const unparsable = (why) => badRequest(`can't parse entities: ${why}`);

function unescape(html) {
  return html.replace(/&(?:(lt|gt|amp|quot);|#(\d+);|#x([\da-f]+);)?/gi, (all, name, decimal, hex) => {
    if (all === "&") unparsable("Unescaped ampersand");
    return name ? NAMED[name] : String.fromCodePoint(decimal ? Number(decimal) : parseInt(hex, 16));
  });
}

function startTag(tag, attributes, open) {
  if (!TYPES[tag]) unparsable(`Unsupported start tag "${tag}"`);
  const within = open.at(-1)?.tag;
  if (within === "code" || (within === "pre" && tag !== "code")) unparsable(`Tag "${tag}" inside "${within}"`);
  if (tag === "blockquote" && open.some((each) => each.tag === tag)) unparsable("Nested blockquote");
  if (tag !== "a") return { tag, type: TYPES[tag] };
  const url = unescape(/href="([^"]*)"/.exec(attributes)?.[1] ?? "");
  if (!/^(https?|tg|mailto):/i.test(url)) badRequest("wrong HTTP URL specified");
  const user = /^tg:\/\/user\?id=(\d+)$/.exec(url)?.[1];
  return user ? { tag, type: "text_mention", user: { id: Number(user) } } : { tag, type: TYPES[tag], url };
}

/** {text, entities} from parse_mode "HTML". Any flaw refuses the whole message. */
export function parseHtml(html) {
  const [entities, open] = [[], []];
  let text = "";
  for (const [all, closes, tag, attributes] of html.matchAll(TOKEN)) {
    if (all === "<" || all === ">") unparsable(`Unsupported start tag at offset ${text.length}`);
    if (!tag) text += unescape(all);
    else if (!closes) open.push({ ...startTag(tag, attributes, open), offset: text.length });
    else {
      const { tag: opened, ...entity } = open.pop() ?? {};
      if (opened !== tag) unparsable(`Unmatched end tag "${tag}"`);
      if (text.length > entity.offset) entities.push({ ...entity, length: text.length - entity.offset });
    }
  }
  if (open.length) unparsable(`Can't find end tag corresponding to start tag "${open[0].tag}"`);
  return { text, entities };
}

/** `given`, and the mentions and commands that Telegram finds by itself outside code. */
export function withFoundEntities(text, given = []) {
  const inCode = (at) => given.some((e) => /^(code|pre)$/.test(e.type) && at >= e.offset && at < e.offset + e.length);
  const found = [...text.matchAll(/(?<![\w@/])(?:(@\w{4,32})|\/\w{1,64}(?:@\w+)?)/g)]
    .filter(({ index }) => !inCode(index))
    .map((match) => ({ type: match[1] ? "mention" : "bot_command", offset: match.index, length: match[0].length }));
  return [...given, ...found].sort((a, b) => a.offset - b.offset || b.length - a.length);
}

/** The pieces of a message's text that have an entity of this type. */
export const marked = ({ text, entities }, type) =>
  entities.filter((entity) => entity.type === type).map(({ offset, length }) => text.slice(offset, offset + length));
