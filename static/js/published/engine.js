// The page's end of worker.js. It tells of each change with the event glovelab:engine.

const { dataset } = document.documentElement;
export const ROOT = new URL(`${dataset.root}/`, location.href).href;

/** The state is "idle", "loading", "ready" or "failed". `pending` holds the requests that have no reply yet. */
export const engine = { state: "idle", pending: new Map() };
let port = null;
let lastId = 0;

const announce = () => document.dispatchEvent(new Event("glovelab:engine"));

function fail(cause) {
  console.warn("Python could not start.", cause);
  engine.state = "failed";
  for (const { reject } of engine.pending.values()) reject(new TypeError("Python could not start."));
  engine.pending.clear();
  announce();
}

function hear({ data: { id, state, reply, bytes, error } }) {
  if (state === "failed") return fail(error);
  if (error) console.error(error);
  const request = engine.pending.get(id);
  if (state) engine.state = state;
  else if (reply) {
    engine.pending.delete(id);
    request?.resolve(reply);
  } else if (request) request.bytes = bytes;
  announce();
}

function makeWorker() {
  const script = new URL("worker.js", import.meta.url);
  const options = { type: "module", name: new URL(dataset.engine, location.href).href };
  try {
    return new SharedWorker(script, { ...options, extendedLifetime: true });
  } catch {
    return new Worker(script, options); // Some phones have no shared workers, and some frames may not use them.
  }
}

export function start() {
  if (engine.state !== "idle") return;
  try {
    const worker = makeWorker();
    worker.onerror = (event) => engine.state === "loading" && fail(event.message);
    port = worker.port ?? worker;
  } catch (error) {
    return fail(error);
  }
  port.onmessage = hear;
  engine.state = "loading";
  for (const { message } of engine.pending.values()) port.postMessage(message);
  announce();
}

/** Ask the app, as one would ask a server. A `body` makes it a POST. An idle request waits for all others. */
export function ask(address, { headers = {}, body, signal, isIdle = false } = {}) {
  start();
  if (engine.state === "failed") return Promise.reject(new TypeError("Python could not start."));
  const { pathname, search } = new URL(address, location.href);
  const message = { id: ++lastId, link: pathname.slice(new URL(ROOT).pathname.length) + search, headers, body, isIdle };
  return new Promise((resolve, reject) => {
    engine.pending.set(message.id, { message, resolve, reject });
    port.postMessage(message);
    signal?.addEventListener("abort", () => {
      engine.pending.delete(message.id);
      port.postMessage({ id: message.id, drop: true });
      reject(signal.reason);
      announce();
    });
    announce();
  });
}

// A page that the Back button restores may have outlived its worker, so it connects again.
addEventListener("pagehide", () => {
  if (!port || engine.state === "failed") return;
  for (const id of engine.pending.keys()) port.postMessage({ id, drop: true });
  (port.terminate ?? port.close).call(port);
  engine.state = "idle";
});
addEventListener("pageshow", ({ persisted }) => persisted && port && start());
