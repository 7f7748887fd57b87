// Asks for the library's list again whenever a job starts or ends.

import { patch } from "../regions.js";
import * as state from "../state.js";

const list = document.getElementById("library-list");
let latest = 0;

async function update() {
  const number = ++latest;
  const reply = await fetch(`${list.dataset.list}?${state.params()}`);
  const html = await reply.text();
  if (reply.ok && number === latest) patch(list, html);
}

// If the server is away, a job's own panel says so.
if (list) document.addEventListener("glovelab:refresh", () => update().catch(() => {}));
