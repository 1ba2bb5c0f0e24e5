// HTTP servers on loopback.
import { once } from "node:events";
import { createServer } from "node:http";
import net from "node:net";

/** Makes `server` listen on a free loopback port. `close` also ends its connections. */
export async function listen(server) {
  const sockets = new Set();
  server.on("connection", (socket) => sockets.add(socket.on("close", () => sockets.delete(socket))));
  await once(server.listen({ port: 0, host: "127.0.0.1", backlog: 4096 }), "listening");
  const { port } = server.address();
  const close = () => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  };
  return { server, port, close, url: `http://127.0.0.1:${port}` };
}

/** Serves `handle(request, response, body)`; the body is a Buffer. */
export function serve(handle) {
  return listen(
    createServer({ keepAliveTimeout: 60_000, noDelay: true }, (request, response) => {
      const chunks = [];
      request.on("data", (chunk) => chunks.push(chunk));
      request.on("end", () => handle(request, response, Buffer.concat(chunks)));
    }),
  );
}

export function sendJson(response, status, value, headers = {}) {
  response.writeHead(status, { "content-type": "application/json; charset=utf-8", ...headers });
  response.end(JSON.stringify(value));
}

/** Joins `client` to a loopback port, both ways. Returns the socket to that port. */
export function splice(client, port) {
  const server = net.connect({ port, host: "127.0.0.1", noDelay: true });
  client
    .on("error", () => server.destroy())
    .on("close", () => server.end())
    .pipe(server);
  server.on("error", () => client.destroy()).pipe(client);
  return server;
}

// Below the range from which the kernel picks ports, so that nobody is given one while its gateway restarts.
const [FIRST_PORT, PORT_COUNT] = [20_000, 12_000];
let portsTried = Math.floor(Math.random() * PORT_COUNT);

/** A free port for a gateway to listen on. */
export async function freePort() {
  for (let attempt = 0; attempt < 100; attempt++) {
    const port = FIRST_PORT + (portsTried++ % PORT_COUNT);
    const probe = net.createServer().listen(port, "127.0.0.1");
    try {
      await once(probe, "listening");
      await once(probe.close(), "close");
      return port;
    } catch (error) {
      if (error.code !== "EADDRINUSE") throw error;
    }
  }
  throw new Error("no free port");
}
