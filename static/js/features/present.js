// Steps through a talk, and keeps each slide within the screen.

import * as state from "../state.js";

const STEPS = { ArrowLeft: "prev", ArrowRight: "next", PageUp: "prev", PageDown: "next" };
const PROJECTOR = "screen and (min-width: 50rem) and (min-aspect-ratio: 5 / 4)"; // as in slides.css
const SMALLEST_PX = 14;
const MOST_LINES = 42; // the screen's height, in units of the smallest type
const root = document.documentElement;
const notes = document.getElementById("show-notes");
let dragged = null;
let isPressed = false;

/** A control keeps the keys that it uses. A clicker's still work after a slider was moved by hand. */
function keeps(element, key) {
  if (key.startsWith("Arrow")) return element.matches("input:not([type=checkbox]), textarea, select, .scroll, .equation");
  return element.matches("textarea, [type=range], select") && element !== dragged;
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
      query.set("slide", link.dataset.talk);
      const own = [...query.keys()].filter((key) => key.includes("."));
      if (own.length) query.set("earlier", own);
    }
    link.search = String(query).replaceAll("%2C", ",");
  }
}

/** Drop the small print, and then make the type smaller, until the slide fits. With its notes, or on a phone, it scrolls. */
function shrinkToFit() {
  if (notes?.checked || !matchMedia(PROJECTOR).matches) return;
  if (root.scrollHeight > innerHeight) document.body.classList.add("too-full");
  const smallest = Math.max(SMALLEST_PX, innerHeight / MOST_LINES);
  let size = parseFloat(getComputedStyle(root).fontSize);
  while (size > smallest && root.scrollHeight > innerHeight) root.style.fontSize = `${(size *= 0.98)}px`;
}

function refit() {
  root.style.fontSize = "";
  document.body.classList.remove("too-full");
  shrinkToFit();
}

/** A new result may be taller. A slider must not move under the hand, so the type waits until that lets go. */
function fitResult() {
  if (!isPressed && !document.querySelector(".more[open]")) shrinkToFit();
}

if (document.body.matches(".presenting")) {
  document.addEventListener("keydown", step);
  document.addEventListener("pointerdown", ({ target }) => {
    dragged = target.matches("[type=range], select") ? target : null;
    isPressed = dragged?.matches("[type=range]") || target.closest("[data-handle]") !== null;
  });
  for (const name of ["pointerup", "pointercancel"]) {
    document.addEventListener(name, () => {
      isPressed = false;
      requestAnimationFrame(fitResult);
    });
  }
  document.addEventListener("glovelab:state", carrySettings);
  document.addEventListener("glovelab:updated", fitResult);
  notes?.addEventListener("change", shrinkToFit);
  addEventListener("resize", refit);
  refit();
  document.fonts.ready.then(refit);
}
