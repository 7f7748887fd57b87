// Starts Pyodide, and gives it the pages' requests one at a time. `web/in_browser.py` answers them.
// Where it is a shared worker, every page of the site uses the same one, and the next page finds it running.

const MOST_PREFETCHED_BYTES = 2e6;
const HOME = "/site";
const manifestUrl = new URL(self.name);
const root = new URL("..", manifestUrl);
const dataDir = `/glovelab-${encodeURIComponent(root.pathname)}`; // which also names its database in IndexedDB

const queue = [];
const downloads = new Map(); // path → the promise of its arrival
let isWorking = false;

const fetchFile = fetch; // `loadPython` replaces it.

/** Every file has a hash in its path, so a cached copy is good at any age. */
async function download(path) {
  const reply = await fetchFile(new URL(path, root), { cache: "force-cache" }).catch(() => null);
  const good = reply?.ok ? reply : await fetchFile(new URL(path, root), { cache: "reload" });
  if (!good.ok) throw new Error(`${path} answered ${good.status}`);
  return good.arrayBuffer();
}

async function loadPython(folder) {
  // Pyodide would wait for ever for a file that fails, so we download its files and hand them over.
  const [{ loadPyodide }, { default: createPyodideModule }, gzipped, library, lock] = await Promise.all([
    ...["pyodide.js", "pyodide.asm.js"].map((name) => import(new URL(name, folder))),
    ...["pyodide.asm.wasm.bin", "python_stdlib.zip", "pyodide-lock.json"].map((name) => download(new URL(name, folder))),
  ]);
  const wasm = await new Response(new Response(gzipped).body.pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
  if (!WebAssembly.validate(wasm)) throw new Error("This browser is too old for Pyodide's WebAssembly.");
  const replies = {
    wasm: new Response(wasm, { headers: { "content-type": "application/wasm" } }),
    zip: new Response(library),
    json: new Response(lock),
  };
  self.fetch = async (address) => replies[String(address).split(".").pop()];
  return loadPyodide({ indexURL: folder.href, createPyodideModule });
}

/** Read the pasted texts from the browser's storage, or write them to it. Return whether that worked. */
const synchronise = ({ FS }, { reading }) => new Promise((resolve) => FS.syncfs(reading, (error) => resolve(!error)));

async function start() {
  const manifest = JSON.parse(new TextDecoder().decode(await download(manifestUrl)));
  const runtime = new URL(`${manifest.runtime}/`, root);
  const [python, kernel, packages, ours] = await Promise.all([
    loadPython(runtime),
    import(new URL(manifest.kernel, root)),
    download(new URL("packages.zip", runtime)),
    download(manifest.app),
  ]);
  python.registerJsModule("exact_js", { ...kernel });
  for (const archive of [packages, ours]) python.unpackArchive(archive, "zip", { extractDir: HOME });
  python.FS.mkdir(dataDir);
  python.FS.mount(python.FS.filesystems.IDBFS, {}, dataDir);
  await synchronise(python, { reading: true });
  python.pyimport("sys").path.append(HOME);
  const large = new Map(Object.entries(manifest.large).map(([name, each]) => [`${HOME}/${name}`, each]));
  const settings = python.toPy(manifest.settings);
  const app = python.pyimport("glovelab.web.in_browser").start(settings, dataDir, `${HOME}/library`, python.toPy([...large.keys()]));
  app.restore_built_in();
  return { python, app, large };
}

const engine = start();
engine.catch(() => setTimeout(close, 1000)); // so that the next page tries again

const problem = (status, detail) => ({ status, headers: { "content-type": "application/json" }, body: JSON.stringify({ detail }) });

async function ask({ python, app }, { link, headers, body, isIdle }) {
  const given = python.toPy(headers);
  const found = await app.answer(link, given, body, isIdle);
  const reply = found.toJs({ dict_converter: Object.fromEntries });
  for (const proxy of [given, found]) proxy.destroy();
  return reply;
}

async function paste(engine, request) {
  await synchronise(engine.python, { reading: true }); // Another worker may have written since.
  engine.app.restore_built_in();
  const reply = await ask(engine, request);
  if (reply.status !== 200 || (await synchronise(engine.python, { reading: false }))) return reply;
  return problem(507, "This browser will not store the text. Allow this site to keep data, and try again.");
}

/** Put a request back once its file has come. Other requests go on meanwhile. */
async function retryWith({ python, large }, path, request) {
  const { file, bytes } = large.get(path);
  if (request.isIdle && bytes > MOST_PREFETCHED_BYTES) return request.tell({ reply: { status: 204 } });
  request.tell({ bytes });
  if (!downloads.has(path)) downloads.set(path, download(file).then((data) => python.FS.writeFile(path, new Uint8Array(data))));
  try {
    await downloads.get(path);
  } catch {
    downloads.delete(path);
    return request.tell({ reply: problem(424, "The data for this figure could not be downloaded. Check the connection, and try again.") });
  }
  request.tell({ bytes: 0 });
  queue.unshift(request);
  work();
}

async function work() {
  if (isWorking) return;
  isWorking = true;
  const running = await engine;
  while (queue.length) {
    const [request] = queue.splice(Math.max(0, queue.findIndex((each) => !each.isIdle)), 1);
    if (request.isDropped) continue;
    try {
      const reply = await (request.body === undefined ? ask : paste)(running, request);
      if (reply.needs) retryWith(running, reply.needs, request);
      else request.tell({ reply });
    } catch (error) {
      request.tell({ reply: problem(500, "This could not be computed. Reload the page to try again."), error: String(error) });
      if (error.pyodide_fatal_error) close(); // or a reload would find the same broken Python
    }
    // Let in what the pages have sent meanwhile: it may drop a request, or go before an idle one.
    if (queue.length) await new Promise((resume) => setTimeout(resume));
  }
  isWorking = false;
}

function serve(port) {
  const open = new Map();
  engine.then(
    () => port.postMessage({ state: "ready" }),
    (error) => port.postMessage({ state: "failed", error: String(error) }),
  );
  port.onmessage = ({ data }) => {
    if (data.drop) return void Object.assign(open.get(data.id) ?? {}, { isDropped: true });
    const tell = (news) => {
      if (news.reply) open.delete(data.id);
      port.postMessage({ id: data.id, ...news });
    };
    open.set(data.id, Object.assign(data, { tell }));
    queue.push(data);
    engine.then(work, () => {});
  };
}

if ("onconnect" in self) self.onconnect = ({ ports: [port] }) => serve(port);
else serve(self);
