// TLS on a thread of its own. On the thread that holds the stopwatch, the server's half of each handshake would be
// counted as the gateway's delay.
import { once } from "node:events";
import { isMainThread, parentPort, Worker, workerData } from "node:worker_threads";
import { secure } from "../../e2e/rig/tls.mjs";

export async function secureOnThread(...args) {
  const worker = new Worker(new URL(import.meta.url), { workerData: args });
  const [port] = await once(worker, "message");
  return { port, close: () => worker.terminate() };
}

if (!isMainThread) parentPort.postMessage((await secure(...workerData)).port);
