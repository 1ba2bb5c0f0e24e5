// How long a search takes among a million messages and 100,000 tasks, as the console asks for it.
// node tests/e2e/run.mjs --crewd build/release/crewd tests/bench/search.mjs
import fs from "node:fs";

const MESSAGES = Number(process.env.MESSAGES ?? 1_000_000);
const QUERIES = ["t", "the", "deployment", "the deployment fail", "topic17", "number 99", "数据库迁移", "数", "absent"];

// Every text has "the" and "deployment", which is the worst case. The other words are ever rarer.
const TEXT = `printf('the deployment of topic%d %s on host%d, see item%d and number %d %s', abs(random()) % 50,
  iif(i % 9, 'went well', 'failed again'), abs(random()) % 2000, abs(random()) % 50000, i,
  iif(i % 5, '', '数据库迁移已经完成'))`;
const series = (length) => `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${length})`;

export default {
  async search(w) {
    await w.warmUp();
    await w.stop();
    await w.gateway
      .sql(`${series(MESSAGES)} INSERT INTO messages (conversation, id, root, at, author, hidden, addressed,
        account, agent, session, sender, sender_name, buttons, text)
      SELECT 'C0OLD', i, i, 1, 0, 0, '', '', '', '', 'U0OLD', 'Ann', '', ${TEXT} FROM n;
      ${series(MESSAGES / 10)} INSERT INTO crew_tasks (id, tid, agent, session, type, state, title, objective, parent)
      SELECT i, i, 'cto', '', 1, 3, 'Ship it', ${TEXT}, 0 FROM n`);
    const megabytes = () => Math.round(fs.statSync(w.gateway.databasePath).size / 1e6);
    const [before, began] = [megabytes(), performance.now()];
    await w.gateway.cli("search", "absent", { ms: 550_000 });
    console.log(`indexed in ${Math.round((performance.now() - began) / 1000)} s; ${before} -> ${megabytes()} MB`);
    await w.start();
    const headers = { authorization: `Bearer ${w.config.gateway.auth.token}` };
    for (const words of QUERIES) {
      const times = [];
      while (times.length < 9) {
        const asked = performance.now();
        await (await fetch(`${w.gatewayUrl}/api/crewd/search?${new URLSearchParams({ words })}`, { headers })).json();
        times.push(performance.now() - asked);
      }
      console.log(`${words}: ${times.sort((a, b) => a - b)[4].toFixed(1)} ms`);
    }
  },
};
