// Keeps each widget's regions up to date: the one in hand at once, those in sight when the hand rests,
// and the others when the reader pauses or scrolls towards them.
// A widget that trains from many seeds may answer the moving hand with a draft. It is asked again when the hand rests.

import { concerns, differing } from "./changes.js";
import { complain, followResult, stateOf } from "./controls.js";
import { lost, whenBack } from "./connection.js";
import * as state from "./state.js";

const REST_MS = 180;
const PAUSE_MS = 2500;
const NEARLY_IN_SIGHT_PX = 300;
const sources = new Map([...document.querySelectorAll("[data-source]")].map((each) => [each.dataset.source, each]));
const stale = new Set();
const waiting = new Set();
const asked = new Map(); // id → the query of its last request
const accepted = new Map(); // id → the query of its last result
const slow = new Map(); // id → htmx's record of a request for all of a widget's seeds, while it is under way
let started = false; // whether htmx is listening yet
let resting = 0;
let pausing = 0;
let inHand = null;

const regions = new Map([...sources.keys()].map((id) => [id, [...document.querySelectorAll(`#${id}-view, [id^="${id}-prose-"]`)]]));
export const regionsOf = (id) => regions.get(id);

const widgetOf = (id) => document.querySelector(`.widget#${id}`);

/** The widget's own settings that fitted its last result. They give way if a later move leaves them no place. */
const earlier = (id) =>
  [...state.params()]
    .filter(([key, value]) => concerns(id, key) && !state.CARRIED.includes(key) && accepted.get(id)?.get(key) === value)
    .map(([key]) => key);

function onScreen(element, margin = 0) {
  const { top, bottom } = element.getBoundingClientRect();
  return bottom > -margin && top < innerHeight + margin;
}

function noteActivity() {
  document.documentElement.toggleAttribute("data-busy", stale.size + waiting.size > 0);
}

/** Give up a slow request whose settings are out of date. The server then stops work on it. */
function abandon(id) {
  if (!slow.has(id)) return;
  Object.assign(slow.get(id), { isAbandoned: true, error: null }); // htmx logs no error for it
  htmx.trigger(sources.get(id), "htmx:abort");
}

function refresh(id) {
  stale.delete(id);
  waiting.add(id);
  htmx.trigger(sources.get(id), "refresh");
}

/**
 * One at a time, so that a page never floods the server that a class shares. Those on screen go first, then those
 * whose settings may have to leave the address.
 */
function refreshNext() {
  if (!started || resting || waiting.size || !stale.size) return;
  const isInSight = (id) => regionsOf(id).some((region) => onScreen(region, NEARLY_IN_SIGHT_PX));
  const inSight = [inHand, ...stale].find((id) => stale.has(id) && isInSight(id));
  const urgent = inSight ?? [...stale].find((id) => earlier(id).length);
  if (urgent || !pausing) refresh(urgent ?? [...stale][0]);
}

function catchUp() {
  clearTimeout(pausing);
  pausing = 0;
  refreshNext();
}

/** Ask for nothing more, and ignore what has been asked. */
export function stopAsking() {
  for (const each of [sources, stale, waiting, slow]) each.clear();
  noteActivity();
}

function expire(ids, origin) {
  ids.forEach((id) => stale.add(id));
  ids.forEach(abandon);
  clearTimeout(resting);
  resting = 0;
  if (started && stale.has(origin)) {
    clearTimeout(pausing);
    pausing = setTimeout(catchUp, PAUSE_MS);
    resting = setTimeout(() => {
      resting = 0;
      refreshNext();
    }, REST_MS);
    refresh(origin);
  } else refreshNext();
  noteActivity();
}

document.addEventListener("glovelab:state", ({ detail: { keys, origin, named, droppedBy } }) => {
  const ids = [...sources.keys()].filter((id) => id !== droppedBy && keys.some((key) => concerns(id, key)));
  if (droppedBy) return ids.forEach((id) => stale.add(id));
  if (named) accepted.set(origin, new URLSearchParams([...state.params()].filter(([key]) => !named.includes(key))));
  inHand = origin;
  expire(ids, origin);
});
document.addEventListener("glovelab:refresh", () => expire([...sources.keys()], null));
document.addEventListener("glovelab:catch-up", catchUp);
addEventListener("scroll", refreshNext, { passive: true });
document.addEventListener("toggle", refreshNext, { capture: true });
whenBack(() => expire([...sources.keys()], null));

// A region is morphed, not replaced, so that plots, focus and open disclosures last.
const KEEP = {
  beforeNodeMorphed(old, fresh) {
    if (fresh.hasAttribute?.("data-awaited")) {
      old.setAttribute("data-awaited", "");
      return false;
    }
    if (!old.hasAttribute?.("data-keep") || old.className.split(" ")[0] !== fresh.className?.split(" ")[0]) return true;
    if (fresh.hasAttribute("style")) old.setAttribute("style", fresh.getAttribute("style"));
    return false;
  },
  beforeAttributeUpdated: (name, element) => !(name === "open" && element.tagName === "DETAILS"),
};

/** A text or a picture above the reader's hand may grow or shrink. The page scrolls to match, so the control stays put. */
function holdingStill(change) {
  const widget = document.getElementById(inHand);
  const controls = widget?.querySelector(".controls");
  const held = controls?.matches(":hover, :focus-within") && getComputedStyle(controls).position !== "sticky";
  const anchor = held ? controls : widget;
  const before = anchor && onScreen(anchor) ? anchor.getBoundingClientRect().top : null;
  change();
  const drift = before === null ? 0 : anchor.getBoundingClientRect().top - before;
  if (Math.abs(drift) > 0.5) scrollBy({ top: drift, behavior: "instant" });
}

/** Make an element's content that of `fresh`, a list of nodes or some HTML. */
export function patch(old, fresh) {
  const ignoreActiveValue = document.activeElement.matches("input, textarea");
  Idiomorph.morph(old, fresh, { morphStyle: "innerHTML", ignoreActiveValue, callbacks: KEEP });
}

htmx.defineExtension("regions", {
  handleSwap(style, source, fragment) {
    holdingStill(() => {
      for (const fresh of [...fragment.children]) {
        const old = document.getElementById(fresh.id);
        if (old) patch(old, [...fresh.childNodes]);
      }
    });
    return [];
  },
});

document.addEventListener("htmx:configRequest", ({ target, detail }) => {
  const id = target.dataset.source;
  if (!sources.has(id)) return;
  stale.delete(id);
  waiting.add(id);
  noteActivity();
  asked.set(id, state.params());
  for (const [key, value] of state.params()) detail.parameters[key] = value;
  if (earlier(id).length) detail.parameters.earlier = earlier(id).join();
  if ("seeds" in target.dataset && id === inHand && resting) detail.parameters.draft = 1;
  detail.parameters.only = id;
});

document.addEventListener("htmx:beforeSend", ({ target, detail }) => {
  if ("seeds" in target.dataset && !detail.requestConfig.parameters.draft) slow.set(target.dataset.source, detail);
});

function problemOf(xhr) {
  if (xhr.getResponseHeader("Content-Type")?.includes("json")) return JSON.parse(xhr.responseText);
  return { detail: `The server could not answer (status ${xhr.status}).` };
}

/** Bring the controls and the address into line with a reply, unless the reader has moved on since it was asked for. */
function followReply(widget, problem) {
  const { id } = widget;
  const found = problem ? problem.state : stateOf(widget);
  if (!problem && !widget.querySelector(".result .job")) accepted.set(id, asked.get(id));
  if (differing(asked.get(id), state.params()).some((key) => concerns(id, key))) return;
  if (!found) return complain(widget, problem.detail);
  followResult(widget, found, problem);
  state.drop(found.dropped, id);
}

document.addEventListener("htmx:afterRequest", ({ target, detail: { xhr, isAbandoned } }) => {
  const id = target.dataset.source;
  if (!sources.has(id)) return;
  waiting.delete(id);
  slow.delete(id);
  if (isAbandoned) return;
  const widget = widgetOf(id);
  const ok = xhr.status === 200;
  const isDraft = ok && Boolean(widget?.querySelector(".result[data-draft]"));
  if ([0, 502, 503, 504].includes(xhr.status)) {
    stale.clear();
    lost(Number(xhr.getResponseHeader("Retry-After")));
  } else if (isDraft) stale.add(id);
  else if (widget) holdingStill(() => followReply(widget, ok ? null : problemOf(xhr)));
  for (const region of regionsOf(id)) region.classList.toggle("behind", !ok);
  document.dispatchEvent(new CustomEvent("glovelab:updated", { detail: { id, ok, isDraft, inHand: id === inHand } }));
  // htmx sends a queued request just after this event, and that one goes before any other widget's.
  queueMicrotask(() => {
    refreshNext();
    noteActivity();
  });
});

// The page may have come without some results, and with settings that its results did without.
const computed = [...sources].filter(([, source]) => !("later" in source.dataset)).map(([id]) => id);
for (const id of sources.keys()) if (!computed.includes(id)) stale.add(id);
noteActivity();
for (const widget of computed.map(widgetOf).filter(Boolean)) {
  accepted.set(widget.id, state.params());
  accepted.get(widget.id).delete(widget.querySelector(".controls [aria-invalid]")?.name);
}
document.addEventListener("DOMContentLoaded", () => {
  started = true;
  for (const widget of computed.map(widgetOf).filter(Boolean)) {
    if (!stale.has(widget.id) && !waiting.has(widget.id)) state.drop(stateOf(widget).dropped, widget.id);
  }
  refreshNext();
  noteActivity();
});
