// The gateway's events, over one connection for all of a browser's windows, since it allows only six. The window that
// last came into view holds it, and passes on what it hears. With none in view, there is no connection.
import { apiRoot } from "./api";

export interface News {
  event: "changed" | "previews" | "lost";
  data?: string;
}

/** Between windows. Of two claims, the later stands. */
type Notice = News | { event: "claimed"; at: number } | { event: "released" };

const retryDelay = 2000;
/** The gateway speaks every ten seconds, so after this the connection or its window has died. */
const longestSilence = 25_000;

/** Returns the function that stops following. */
export function followFeed(hear: (news: News) => void): () => void {
  const windows = new BroadcastChannel("feed");
  const tell = (notice: Notice) => windows.postMessage(notice);
  let source: EventSource | undefined;
  let claimedAt = 0;
  let timer: number | undefined;

  function claimIn(delay: number) {
    clearTimeout(timer);
    timer = setTimeout(claim, delay);
  }

  function close() {
    source?.close();
    source = undefined;
  }

  function pass(news: News) {
    claimIn(news.event === "lost" ? retryDelay : longestSilence);
    hear(news);
    tell(news);
  }

  function claim() {
    if (document.hidden) return;
    close();
    claimedAt = Date.now() + Math.random();
    tell({ event: "claimed", at: claimedAt });
    claimIn(longestSilence);
    source = new EventSource(`${apiRoot}events`);
    for (const event of ["changed", "previews"] as const) {
      source.addEventListener(event, ({ data }: MessageEvent<string>) => pass({ event, data }));
    }
    // A browser gives up for good after a refusal, such as a proxy's while the gateway restarts.
    source.onerror = () => {
      close();
      pass({ event: "lost" });
    };
  }

  function release() {
    if (source) tell({ event: "released" });
    close();
  }

  windows.onmessage = ({ data: notice }: MessageEvent<Notice>) => {
    claimIn(notice.event === "released" ? 0 : notice.event === "lost" ? 2 * retryDelay : longestSilence);
    if (notice.event === "claimed") {
      if (notice.at > claimedAt) close();
    } else if (notice.event !== "released" && !document.hidden) hear(notice);
  };

  const following = new AbortController();
  document.addEventListener("visibilitychange", () => (document.hidden ? release() : claim()), following);
  addEventListener("pagehide", release, following);
  claim();
  return () => {
    following.abort();
    release();
    clearTimeout(timer);
    windows.close();
  };
}
