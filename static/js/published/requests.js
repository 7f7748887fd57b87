// Sends the page's requests to the engine. The other scripts, and htmx, go on as if there were a server.

import { keep } from "../kept.js";
import { PASTED } from "./arrival.js";
import { ROOT, ask } from "./engine.js";

/** A request within the site that has a query is for the app. Any other is for a file. */
export const isForEngine = (url) => url.href.startsWith(ROOT) && url.search !== "";

const fetchFile = fetch;
window.fetch = async (address, options) => {
  if (!isForEngine(new URL(address, location.href))) return fetchFile(address, options);
  const { body, status, headers } = await ask(address, { signal: options?.signal });
  return new Response(body, { status, headers });
};

/** As much of XMLHttpRequest as htmx and the form for pasted text use. */
window.XMLHttpRequest = class extends EventTarget {
  upload = new EventTarget();
  status = 0;
  #sent = {};
  #received = {};
  #aborter = new AbortController();

  open(method, address) {
    this.responseURL = new URL(address, location.href).href;
  }
  setRequestHeader(name, value) {
    if (/^(accept|hx-request)$/i.test(name)) this.#sent[name.toLowerCase()] = value;
  }
  overrideMimeType() {}
  getResponseHeader(name) {
    return this.#received[name.toLowerCase()] ?? null;
  }
  getAllResponseHeaders() {
    return Object.entries(this.#received).map((pair) => `${pair.join(": ")}\r\n`).join("");
  }
  abort() {
    this.#aborter.abort();
    this.#end("abort");
  }
  send(form) {
    if (form) this.#sent["content-type"] = "application/x-www-form-urlencoded";
    const { signal } = this.#aborter;
    ask(this.responseURL, { headers: this.#sent, body: form?.toString(), signal }).then(
      (reply) => this.#receive(reply),
      () => signal.aborted || this.#end("error"),
    );
  }
  #receive({ status, headers, body, library }) {
    if (status === 307) return followRedirect(headers.location);
    if (library) keep(PASTED, library);
    [this.status, this.#received] = [status, headers];
    this.responseText = typeof body === "string" ? body : new TextDecoder().decode(body);
    this.response = this.responseType === "json" ? JSON.parse(this.responseText) : this.responseText;
    this.#end("load");
  }
  #end(outcome) {
    this[`on${outcome}`]?.();
    for (const name of [outcome, "loadend"]) this.dispatchEvent(new Event(name));
  }
};

/** The app redirects an address that has a setting under its alias. */
function followRedirect(address) {
  const next = new URL(address + location.hash, location.href);
  for (const key of ["only", "draft", "form", "slides", "slide"]) next.searchParams.delete(key);
  location.replace(next);
}
