// The back ends' contract on real ones, and what only a container has.
import assert from "node:assert/strict";
import { contractOf, moveTo } from "../../e2e/rig/backends.mjs";
import { exec, resultsOf } from "../../e2e/rig/calls.mjs";
import { places } from "./places.mjs";

const inContainer = (place) => async (w) => {
  await moveTo(w, place);
  const { docker } = w.agent("builder").sandbox;
  Object.assign(docker, { env: { FLAVOUR: "plain" }, setupCommand: 'echo "$FLAVOUR" >> /tmp/set-up' });
  await w.start();
  const results = await resultsOf(w, [
    exec("httpd -p 127.0.0.1:3000 -h /tmp; grep CapEff /proc/self/status; touch /etc/new"),
    exec("curl -s localhost:3000/set-up"),
  ]);
  assert.match(results[0], /CapEff:\s+0+\n.*Read-only file system/);
  assert.equal(results[1], "plain\n");
  docker.setupCommand = "echo no-such-package; exit 1";
  await w.reload();
  assert.match((await resultsOf(w, exec("true")))[0], /its setupCommand failed: no-such-package/);
};

const scenarios = {};
for (const [name, place] of Object.entries(places)) {
  Object.assign(scenarios, contractOf(name, place));
  if (name !== "ssh")
    scenarios[`${name}: a container is confined, set up once, and has a localhost`] = inContainer(place);
}
export default scenarios;
