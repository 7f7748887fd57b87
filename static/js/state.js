// The address is the state. Everything else reads it from here and listens for glovelab:state.

import { changed, differing, followed } from "./changes.js";

export const CARRIED = document.documentElement.dataset.carried.split(" ");

// Browsers limit how often the address may be rewritten, so during a drag it trails the state a little.
const ADDRESS_EVERY_MS = 250;

let current = new URLSearchParams(location.search);
let gesture = null;
let pendingAddress = 0;

export const params = () => new URLSearchParams(current);

// The tour is also served at the root, where an address with the playground's settings or anchors means the playground.
const atRoot = location.pathname === `${document.documentElement.dataset.root}/`;
if (atRoot && ["#fit", "#corpus", "#paste"].includes(location.hash)) location.replace(`playground${location.search}${location.hash}`);
const path = atRoot ? `${location.pathname}tour` : location.pathname;
const address = () => path + (String(current) && `?${current}`) + location.hash;

export function writeAddress() {
  clearTimeout(pendingAddress);
  pendingAddress = 0;
  history.replaceState(null, "", address());
}

function tell(detail) {
  document.dispatchEvent(new CustomEvent("glovelab:state", { detail }));
}

function go(next, { origin = null, during = null, named = null } = {}) {
  const keys = differing(current, next);
  if (!keys.length) return;
  const continues = during !== null && during === gesture;
  if (!continues && pendingAddress) writeAddress();
  [current, gesture] = [next, during];
  if (continues) pendingAddress ||= setTimeout(writeAddress, ADDRESS_EVERY_MS);
  else history.pushState(null, "", address());
  tell({ keys, origin, named });
}

/** Change settings; null removes one. Changes that name the same `during` make one step of history. */
export function set(changes, { origin = null, during = null } = {}) {
  go(changed(current, changes, origin), { origin, during });
}

/** Follow a phrase. Its widget's settings other than those `named` may give way to it, even a mistyped one. */
export function follow(link) {
  go(followed(current, link), { origin: link.hash.slice(1) || null, named: Object.keys(JSON.parse(link.dataset.set)) });
}

/** Remove settings that a widget's result has done without. That is no step of history. */
export function drop(keys, widget) {
  if (!keys.length) return;
  current = changed(current, Object.fromEntries(keys.map((key) => [key, null])), widget);
  writeAddress();
  tell({ keys, origin: null, droppedBy: widget });
}

export function endGesture() {
  if (pendingAddress) writeAddress();
  gesture = null;
}

/** Remove every setting but those that are `kept`. */
export function reset(kept) {
  go(new URLSearchParams([...current].filter(([key]) => kept.includes(key))));
}

addEventListener("popstate", () => {
  clearTimeout(pendingAddress);
  const before = current;
  [current, gesture, pendingAddress] = [new URLSearchParams(location.search), null, 0];
  const keys = differing(before, current);
  if (keys.length) tell({ keys, origin: null });
});
