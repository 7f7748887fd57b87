// Handles in drawings: each changes one or two settings, by pointer, by touch or by the arrow keys.
// A handle and its arrows move at once, and the rest of the drawing follows with the server's reply.
// A drawing's own script may listen for glovelab:handle to move more.

import * as state from "./state.js";

const [HEAD_LENGTH, HEAD_ANGLE] = [9, 0.42];
const KEYS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowDown: ["y", -1], ArrowUp: ["y", 1] };
let grip = null; // while a pointer is down: the handle's id, and where on it the pointer took hold
let moved = null; // the id and values of the handle that is ahead of the server

const axesOf = (handle) => JSON.parse(handle.dataset.handle);
const warp = (axis, value) => (axis.log ? Math.log(value) : value);
const within = (axis, value) => Math.min(Math.max(value, axis.low), axis.high);

function coordinateOf(axis, value) {
  const [low, high, at] = [axis.low, axis.high, within(axis, value)].map((each) => warp(axis, each));
  return axis.start + ((at - low) / (high - low || 1)) * (axis.end - axis.start);
}

/** The nearest value that a handle takes: a multiple of its step or, on a log scale, one of two figures. */
function rounded(axis, value) {
  const near = axis.log ? value.toPrecision(2) : (Math.round(value / axis.step) * axis.step).toFixed(10);
  return within(axis, Number(near));
}

function valueAt(axis, coordinate) {
  const [low, high] = [warp(axis, axis.low), warp(axis, axis.high)];
  const at = low + ((coordinate - axis.start) / (axis.end - axis.start || 1)) * (high - low);
  return rounded(axis, axis.log ? Math.exp(at) : at);
}

/** The same path as `arrow_path` in plotting/shapes.py. */
export function arrowPath(x1, y1, x2, y2) {
  const [angle, length] = [Math.atan2(y2 - y1, x2 - x1), Math.min(HEAD_LENGTH, Math.hypot(x2 - x1, y2 - y1))];
  const barb = (turn) => `${x2 - length * Math.cos(angle + turn)} ${y2 - length * Math.sin(angle + turn)}`;
  return `M${x1} ${y1}L${x2} ${y2}M${barb(HEAD_ANGLE)}L${x2} ${y2}L${barb(-HEAD_ANGLE)}`;
}

function placeOf(handle) {
  const { e, f } = new DOMMatrix(handle.style.transform);
  return { x: e, y: f };
}

function draw(handle, values) {
  const place = placeOf(handle);
  for (const [name, axis] of Object.entries(axesOf(handle))) place[name] = coordinateOf(axis, values[name]);
  handle.style.transform = `translate(${place.x}px,${place.y}px)`;
  for (const arrow of handle.ownerSVGElement.querySelectorAll(`[data-follows="${handle.dataset.name}"]`)) {
    arrow.setAttribute("d", arrowPath(...arrow.dataset.from.split(" ").map(Number), place.x, place.y));
  }
  handle.dispatchEvent(new CustomEvent("glovelab:handle", { bubbles: true, detail: { place, values } }));
}

/** Move a handle to some values. `data-also` on it may name further settings that a move sets or removes. */
function move(handle, values) {
  const changes = Object.entries(axesOf(handle)).map(([name, axis]) => [axis.key, String(values[name])]);
  const also = JSON.parse(handle.closest("[data-also]")?.dataset.also ?? "{}");
  draw(handle, values);
  state.set({ ...also, ...Object.fromEntries(changes) }, { origin: handle.closest(".widget").id, during: handle.id });
  moved = { id: handle.id, values };
}

const pointIn = (handle, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(handle.ownerSVGElement.getScreenCTM().inverse());

document.addEventListener("pointerdown", (event) => {
  const handle = event.target.closest?.("[data-handle]");
  if (!handle || event.button) return;
  const [point, place] = [pointIn(handle, event), placeOf(handle)];
  grip = { id: handle.id, x: point.x - place.x, y: point.y - place.y };
  event.preventDefault();
  handle.focus({ preventScroll: true });
  handle.closest(".widget").classList.add("dragged");
});

document.addEventListener("pointermove", (event) => {
  const handle = grip && document.getElementById(grip.id);
  if (!handle) return;
  const point = pointIn(handle, event);
  const values = Object.entries(axesOf(handle)).map(([name, axis]) => [name, valueAt(axis, point[name] - grip[name])]);
  move(handle, Object.fromEntries(values));
});

for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, () => {
    if (!grip) return;
    grip = null;
    document.querySelector(".widget.dragged")?.classList.remove("dragged");
    state.endGesture();
  });
}

// Browsers ignore touch-action on the shapes inside an SVG, so a touch on a handle is stopped from scrolling here.
document.addEventListener("touchstart", (event) => event.target.closest?.("[data-handle]") && event.preventDefault(), {
  passive: false,
});

document.addEventListener("keydown", (event) => {
  const handle = event.target.closest?.("[data-handle]");
  if (!handle || !(event.key in KEYS) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const [axes, [asked, direction]] = [axesOf(handle), KEYS[event.key]];
  const name = asked in axes ? asked : Object.keys(axes)[0];
  const shown = Object.fromEntries(Object.entries(axes).map(([each, axis]) => [each, axis.value]));
  const [axis, values] = [axes[name], moved?.id === handle.id ? moved.values : shown];
  const next = axis.log ? values[name] * axis.step ** direction : values[name] + direction * axis.step;
  move(handle, { ...values, [name]: rounded(axis, next) });
});

document.addEventListener("focusout", ({ target }) => target.matches?.("[data-handle]") && state.endGesture());
document.addEventListener("glovelab:state", () => (moved = null));

// A reply may be for an earlier place, so the handle goes back to where the hand has it.
document.addEventListener("glovelab:updated", () => {
  const handle = moved && document.getElementById(moved.id);
  if (handle) draw(handle, moved.values);
});
