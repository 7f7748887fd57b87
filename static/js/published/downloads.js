// Saves what a link to data or to a program leads to, when the engine must make it for the reader's settings.

import { ROOT, ask } from "./engine.js";
import { isForEngine } from "./requests.js";
import { say } from "./waiting.js";

const FOLDERS = ["api/", "download/", "take-home/"];

async function save(link) {
  const { status, headers, body } = await ask(link.href);
  const file = new Blob([body], { type: headers["content-type"] });
  if (status !== 200) return say(JSON.parse(await file.text()).detail);
  const download = headers["content-disposition"]?.match(/filename="(.+?)"/)[1] ?? `${link.pathname.split("/").pop()}.json`;
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download }).click();
  setTimeout(URL.revokeObjectURL, 60000, href);
}

for (const name of ["click", "auxclick"]) {
  document.addEventListener(name, (event) => {
    const link = event.target.closest("a[href]");
    const isData = link instanceof HTMLAnchorElement && FOLDERS.some((folder) => link.href.startsWith(ROOT + folder));
    if (!isData || event.button > 1 || !isForEngine(link)) return;
    event.preventDefault();
    save(link).catch(() => location.assign(link.pathname)); // With no engine, a program comes at its default settings.
  });
}
