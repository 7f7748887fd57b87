// Brings a published page's controls into line with its address: their values, and which of them there are.

import { showState } from "../controls.js";
import * as state from "../state.js";
import { earlier, sources } from "./arrival.js";

const chosen = state.params().get("controls")?.split(",");
const unasked = new Set(sources);
const lackingForm = new Set();
const formOf = (source) => document.querySelector(`.widget#${source.dataset.source} > .controls`);

for (const source of sources.filter((each) => chosen && formOf(each))) {
  const [form, written] = [formOf(source), JSON.parse(source.dataset.writtenAt)];
  const wanted = chosen.filter((name) => name in written || `${source.dataset.source}.${name}` in written);
  for (const control of form.querySelectorAll(".control")) if (!wanted.includes(control.dataset.setting)) control.remove();
  if (!form.querySelector(".more .control")) form.querySelector(".more")?.remove();
  const offered = [...form.querySelectorAll(":scope > .control:not([data-optional])")].map((each) => each.dataset.setting);
  if (String(offered) === String(wanted)) continue;
  source.dataset.later = "";
  lackingForm.add(source);
}

// After the controls' own start, which would take these values for moves of the reader's.
document.addEventListener("DOMContentLoaded", () => showState([...state.params().keys()]));

document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  if (unasked.delete(target) && earlier) detail.parameters.earlier = earlier;
  if (lackingForm.has(target)) detail.parameters.form = 1;
});

document.addEventListener("htmx:beforeOnLoad", ({ target, detail: { xhr } }) => {
  if (xhr.status !== 200 || !lackingForm.delete(target)) return;
  formOf(target).replaceChildren(...new DOMParser().parseFromString(xhr.response, "text/html").querySelector("form.controls").childNodes);
  document.dispatchEvent(new Event("glovelab:controls"));
});
