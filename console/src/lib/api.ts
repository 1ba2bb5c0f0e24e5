// The gateway's API. Paths are those after /api/crewd/.
import { cell } from "./cell";
import { t, translated } from "./words";

export const apiRoot = "/api/crewd/";

/** False once the gateway has refused this browser. */
export const signedIn = cell(true);
/** Tells a refusal of the present sign-in from a late one of an earlier. */
let signIns = 0;
signedIn.watch((admitted) => (signIns += Number(admitted)));

type Query = Record<string, string | number | undefined>;

/** A path with its query. Empty values are left out. */
export function withQuery(path: string, query: Query): string {
  const given = Object.entries(query).filter(([, value]) => value !== undefined && value !== "");
  const fields = new URLSearchParams(given.map(([name, value]) => [name, String(value)]));
  return given.length > 0 ? `${path}?${fields.toString()}` : path;
}

export const pathOf = (...parts: (string | number)[]) => parts.map(encodeURIComponent).join("/");

export const messageOf = (error: unknown) => (error instanceof Error ? error.message : String(error));

export interface Answer<T> {
  data: T;
  /** What a listing says of the rows that it leaves out. */
  note: string;
}

/** No answer came, so nobody knows whether the gateway had the request. */
class Unanswered extends Error {}

async function call<T>(path: string, request: RequestInit): Promise<Answer<T>> {
  const askedUnder = signIns;
  const unanswered = () => {
    throw new Unanswered(t("The gateway does not answer. `crewd status` tells whether it is running."));
  };
  const response = await fetch(apiRoot + path, request).catch(unanswered);
  if (response.status === 401 && askedUnder === signIns) signedIn.set(false);
  // What is not JSON is a proxy's, or was cut short.
  const body: unknown = await response.json().catch(unanswered);
  if (response.ok) return { data: body as T, note: response.headers.get("Crewd-Note") ?? "" };
  const { error } = (body ?? {}) as { error?: unknown };
  throw new Error(
    typeof error === "string" ? translated(error) : t("The gateway answered with status {0}.", response.status),
  );
}

export const get = <T>(path: string) => call<T>(path, {});

/** Tells bodies apart without storing them, since one may hold a key or a file. */
function checksum(text: string): number {
  let sum = 0;
  for (let at = 0; at < text.length; at++) sum = (Math.imul(sum, 31) + text.charCodeAt(at)) | 0;
  return sum;
}

/**
 * The gateway does a thing once for the same key, path and body. An action keeps its key until it has had an answer,
 * also over a reload or other actions, so pressing again after a lost one is safe.
 */
export async function post<T>(path: string, body: object = {}): Promise<T> {
  const text = JSON.stringify(body);
  const slot = `key:${path}:${String(checksum(text))}`;
  const key = sessionStorage.getItem(slot) ?? crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(slot, key);
  const headers = { "Content-Type": "application/json", "Idempotency-Key": key };
  try {
    const { data } = await call<T>(path, { method: "POST", headers, body: text });
    sessionStorage.removeItem(slot);
    return data;
  } catch (error) {
    if (!(error instanceof Unanswered)) sessionStorage.removeItem(slot);
    throw error;
  }
}
