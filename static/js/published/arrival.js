// A published page was written at its default settings. This marks what the reader's address makes out of date.
// It must not import state.js, which reads the address when it loads.

import { concerns } from "../changes.js";
import { recall } from "../kept.js";
import { ROOT } from "./engine.js";

const { dataset } = document.documentElement;
const address = new URL(location.href);

/** Where the browser keeps the names of the texts that were pasted into this site. */
export const PASTED = `pasted:${new URL(ROOT).pathname}`;

/** The settings that may give way in a widget's first result. A server's page would have settled them. */
export const earlier = address.searchParams.get("earlier");
if (earlier !== null) {
  address.searchParams.delete("earlier");
  history.replaceState(null, "", address);
}

export const sources = [...document.querySelectorAll("[data-source]")];
const given = [...address.searchParams];

for (const source of sources) {
  const [id, written] = [source.dataset.source, JSON.parse(source.dataset.writtenAt)];
  const differs = ([key, value]) =>
    key in written ? written[key] !== value : key.includes(".") && concerns(id, key) && written[key.slice(id.length + 1)] !== value;
  if (given.some(differs)) source.dataset.later = "";
}

const exercises = document.querySelector("[data-exercises]");
if (exercises && given.some(([key]) => dataset.carried.split(" ").includes(key))) exercises.dataset.later = "";

const pasted = recall(PASTED);
document.body.dataset.names = JSON.stringify({ ...JSON.parse(document.body.dataset.names), ...pasted });
for (const menu of document.querySelectorAll("[data-setting=corpus] select")) {
  const listed = [...menu.options].map((option) => option.value);
  menu.append(...Object.entries(pasted).filter(([id]) => !listed.includes(id)).map(([id, name]) => new Option(name, id)));
}
