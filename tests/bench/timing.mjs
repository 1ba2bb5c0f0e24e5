// Clocks and their statistics, in milliseconds.
import { BUILD } from "../e2e/rig/crew.mjs";

export const percentile = (list, share) =>
  [...list].sort((a, b) => a - b)[Math.min(list.length - 1, Math.floor(list.length * share))];

export const median = (list) => percentile(list, 0.5);

export async function timed(action) {
  const from = performance.now();
  await action();
  return performance.now() - from;
}

/** The results of `action(0)`, `action(1)` and so on, one after another. */
export async function series(count, action) {
  const results = [];
  while (results.length < count) results.push(await action(results.length));
  return results;
}

export const medianTime = async (rounds, action) => median(await series(rounds, () => timed(action)));

/** Makes the calls one after another in a new thread. Gives the time and the result of each. */
export async function timeCalls(world, calls) {
  const question = world.ask(BUILD);
  const requests = [];
  world.model.script = (request) => {
    if (!request.all.includes(question.ask)) return { text: "NO_REPLY" };
    const call = calls[requests.push(request) - 1];
    return call ? { calls: [call] } : { text: question.ans };
  };
  await world.answered(question);
  return requests.slice(1).map(({ at, results }, i) => ({ ms: at - requests[i].at, text: results.at(-1).text }));
}
