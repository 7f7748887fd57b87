// If Python cannot start, the page goes back to the essay as it was written, with its figures fixed.

import { followResult, stateOf } from "../controls.js";
import { fix } from "../fixed.js";
import { patch, regionsOf, stopAsking } from "../regions.js";
import { sources } from "./arrival.js";
import { engine } from "./engine.js";

// A handle moves under the pointer before any result comes, so a drawing may have to be put back.
const written = new Map(sources.flatMap(({ dataset }) => regionsOf(dataset.source)).map((region) => [region, region.innerHTML]));

document.addEventListener("glovelab:engine", () => {
  if (engine.state === "ready") written.clear();
  if (engine.state !== "failed") return;
  stopAsking();
  for (const [region, html] of written) {
    if (region.matches(".outdated")) patch(region, html);
    region.classList.remove("outdated");
  }
  for (const widget of document.querySelectorAll(".widget:not([data-fixed])")) {
    widget.querySelector(".controls :focus")?.blur();
    followResult(widget, stateOf(widget), null);
    fix(widget);
  }
  for (const control of document.querySelectorAll(":is(.controls, .exercise, #paste) :is(input, select, textarea, button)")) {
    if (control.matches("#paste textarea")) control.readOnly = true;
    else control.disabled = true;
  }
  for (const phrase of document.querySelectorAll("a[data-set]")) for (const name of ["href", "data-set"]) phrase.removeAttribute(name);
  // Scripts let go of any place that they hold for the hand.
  document.dispatchEvent(new CustomEvent("glovelab:state", { detail: { keys: [] } }));
});
