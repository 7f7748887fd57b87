// Steps through a talk, and keeps each slide within the screen.

import * as state from "../state.js";

const STEPS = { ArrowLeft: "prev", ArrowRight: "next", PageUp: "prev", PageDown: "next" };
const PROJECTOR = "screen and (min-width: 50rem) and (min-aspect-ratio: 5 / 4)"; // as in slides.css
const SMALLEST_PX = 14;
const MOST_LINES = 42; // the screen's height, in units of the smallest type
const root = document.documentElement;
let clickedMenu = null;
let isDragging = false;

/** A control keeps the keys that it uses. A clicker's still work after a menu was used by hand. */
function keeps(element, key) {
  if (key.startsWith("Arrow")) return element.matches("input:not([type=checkbox]), textarea, select, .scroll, .equation");
  return element.matches("textarea, [type=range], select") && element !== clickedMenu;
}

function step(event) {
  if (event.defaultPrevented || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === "Escape") return event.target.blur();
  if (!(event.key in STEPS) || keeps(event.target, event.key)) return;
  event.preventDefault();
  document.querySelector(`.slide-bar [rel~=${STEPS[event.key]}]`)?.click();
}

function carrySettings() {
  for (const link of document.querySelectorAll("a[data-talk]")) {
    const query = state.params();
    if (link.dataset.talk) {
      if (query.has("slides")) query.set("slide", link.dataset.talk); // A published slide is a file of its own.
      const own = [...query.keys()].filter((key) => key.includes("."));
      if (own.length) query.set("earlier", own);
    }
    link.search = String(query).replaceAll("%2C", ",");
  }
}

/** Drop the small print, and then make the type smaller, until the slide fits. On a phone it scrolls. */
function shrinkToFit() {
  if (!matchMedia(PROJECTOR).matches) return;
  root.style.overflow = "hidden"; // A scroll bar would narrow the drawings, and the slide would seem shorter than it is.
  if (root.scrollHeight > innerHeight) document.body.classList.add("too-full");
  const smallest = Math.max(SMALLEST_PX, innerHeight / MOST_LINES);
  let size = parseFloat(getComputedStyle(root).fontSize);
  while (size > smallest && root.scrollHeight > innerHeight) root.style.fontSize = `${(size *= 0.98)}px`;
  root.style.overflow = "";
}

function refit() {
  root.style.fontSize = "";
  document.body.classList.remove("too-full");
  shrinkToFit();
}

/** A new result may be taller. The type stays as it is during a drag, and for a passing message or opened controls. */
function fitResult() {
  if (!isDragging && !document.querySelector(".more[open], .view.behind")) shrinkToFit();
}

/** When the hand lets go of a slider or a handle, the keys step through the talk again. */
function endDrag() {
  if (!isDragging) return;
  isDragging = false;
  requestAnimationFrame(() => {
    document.activeElement.blur();
    fitResult();
  });
}

if (document.body.matches(".presenting")) {
  document.addEventListener("keydown", step);
  document.addEventListener("pointerdown", ({ target }) => {
    clickedMenu = target.closest("select");
    isDragging = target.closest("[type=range], [data-handle]") !== null;
  });
  for (const name of ["pointerup", "pointercancel"]) document.addEventListener(name, endDrag);
  document.addEventListener("keyup", ({ key, target }) => key === "Enter" && target.matches(".control input") && target.blur());
  document.addEventListener("glovelab:state", carrySettings);
  document.addEventListener("glovelab:updated", fitResult);
  document.getElementById("show-notes")?.addEventListener("change", refit);
  addEventListener("resize", refit);
  carrySettings();
  refit();
  document.fonts.ready.then(refit);
}
