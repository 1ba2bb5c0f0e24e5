// Markdown from people and models, as inert nodes. HTML in it stays text, and an image becomes a link to it.
import DOMPurify from "dompurify";
import { Marked } from "marked";
import { mention } from "./people";

/** Longer text is shown as it is, since some Markdown takes quadratic time to parse. */
const longestParsed = 40_000;

const leadingMention = new RegExp(`^${mention.source}`);

const parser = new Marked({
  gfm: true,
  breaks: true,
  tokenizer: { html: () => undefined, tag: () => undefined },
  extensions: [
    {
      // __init__.py is a name, and is seldom meant as bold.
      name: "underscored",
      level: "inline",
      tokenizer(source) {
        const [raw] = /^__[A-Za-z\d]{1,40}__/.exec(source) ?? [];
        return raw ? { type: "text", raw, text: raw } : undefined;
      },
    },
    {
      name: "mention",
      level: "inline",
      tokenizer(source) {
        const [raw, id] = leadingMention.exec(source) ?? [];
        return raw && id ? { type: "mention", raw, id } : undefined;
      },
      // Nothing else becomes a span, which holds the id until the name is put in as text.
      renderer: ({ id }) => `<span>${String(id)}</span>`,
    },
  ],
  renderer: {
    image({ href, text, raw }) {
      const label = `Image: ${text || href}`;
      return this.link({ type: "link", raw, href, text: label, tokens: [{ type: "text", raw, text: label }] });
    },
    checkbox: ({ checked }) => (checked ? "☑" : "☐"),
  },
});

const tags = "a blockquote br code del em h1 h2 h3 h4 h5 h6 hr li ol p pre span strong table tbody td th thead tr ul";

function plain(text: string): Node {
  return Object.assign(document.createElement("p"), { className: "verbatim", textContent: text });
}

export function renderMarkdown(text: string, writeMention: (id: string) => string): Node {
  if (text.length > longestParsed) return plain(text);
  try {
    const nodes = DOMPurify.sanitize(parser.parse(text, { async: false }), {
      ALLOWED_TAGS: tags.split(" "),
      ALLOWED_ATTR: ["href", "align", "start"],
      ADD_URI_SAFE_ATTR: ["align", "start"],
      ALLOWED_URI_REGEXP: /^(https?:\/\/|mailto:)/i,
      RETURN_DOM_FRAGMENT: true,
    });
    if (!nodes) return plain(text);
    for (const anchor of nodes.querySelectorAll<HTMLAnchorElement>("a[href]")) {
      Object.assign(anchor, { target: "_blank", rel: "noopener noreferrer", title: anchor.href });
    }
    for (const span of nodes.querySelectorAll("span")) {
      span.replaceWith(Object.assign(document.createElement("code"), { textContent: writeMention(span.innerText) }));
    }
    return nodes;
  } catch {
    // Nesting deep enough overflows the parser's stack.
    return plain(text);
  }
}
