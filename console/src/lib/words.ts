// The console's own words, in English or, where the browser prefers it, in Chinese. English is the key, so a phrase with
// no translation does not compile.
import { acting } from "../words/acting";
import { common } from "../words/common";
import { names } from "../words/names";
import { pages } from "../words/pages";

const chinese = { ...names, ...common, ...pages, ...acting };

export type Phrase = keyof typeof chinese;

const preferred = navigator.languages.find((tag) => /^(en|zh)\b/i.test(tag)) ?? "en";
export const language = /^zh/i.test(preferred) ? "zh" : "en";

/** For text that the gateway sends: its translation, if there is one. */
export const translated = (text: string) =>
  language !== "en" && Object.hasOwn(chinese, text) ? chinese[text as Phrase] : text;

/** The phrase, with the values in place of {0}, {1} and so on. */
export const t = (phrase: Phrase, ...values: (string | number)[]) =>
  translated(phrase).replace(/\{(\d)\}/g, (_, index: string) => String(values[Number(index)]));
