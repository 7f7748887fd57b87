// Handles in drawings: each changes one or two settings, by pointer, by touch or by the arrow keys.
// A handle and its arrows move at once, and the rest of the drawing follows with the server's reply.
// A drawing's own script may listen for glovelab:handle to move more.

import * as state from "./state.js";

const [HEAD_LENGTH, HEAD_ANGLE] = [9, 0.42];
const KEYS = { ArrowLeft: ["x", -1], ArrowRight: ["x", 1], ArrowDown: ["y", -1], ArrowUp: ["y", 1] };
const STEPS_WITH_SHIFT = 5;
const ahead = new Map(); // id of a handle that is ahead of the server → its widget, its values, and whether they are sent
let grip = null; // while a pointer is down: its id, the handle's id, and where on the handle it took hold
let lastAlso = null; // the `data-also` that the present run of moves has applied
let moving = false; // whether the state is being changed from here

const axesOf = (handle) => JSON.parse(handle.dataset.handle);
const warp = (axis, value) => (axis.log ? Math.log(value) : value);
const stepsByFactor = (axis) => axis.log && axis.step > 1;
const within = (axis, value) => Math.min(Math.max(value, axis.low), axis.high);

function coordinateOf(axis, value) {
  const [low, high, at] = [axis.low, axis.high, within(axis, value)].map((each) => warp(axis, each));
  return axis.start + ((at - low) / (high - low || 1)) * (axis.end - axis.start);
}

/** The nearest value that a handle takes: a multiple of its step or, if that is a factor, one of two figures. */
function rounded(axis, value) {
  const near = stepsByFactor(axis) ? value.toPrecision(2) : (Math.round(value / axis.step) * axis.step).toFixed(10);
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

/** Where a handle stands, in its drawing's units. */
export function placeOf(handle) {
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

const valuesOf = (handle) =>
  ahead.get(handle.id)?.values ??
  Object.fromEntries(Object.entries(axesOf(handle)).map(([name, axis]) => [name, axis.value]));

/** Move a handle to some values. `data-also`, on it or around it, may name further settings to set or remove. */
function move(handle, values) {
  if (Object.entries(valuesOf(handle)).every(([name, value]) => value === values[name])) return;
  const widget = handle.closest(".widget").id;
  const changes = Object.entries(axesOf(handle)).map(([name, axis]) => [axis.key, String(values[name])]);
  // Until a reply renews it, `data-also` would undo the moves made since it was first applied.
  const also = handle.closest("[data-also]")?.dataset.also ?? "{}";
  const further = also === lastAlso ? {} : JSON.parse(also);
  ahead.set(handle.id, { widget, values, isSent: false });
  draw(handle, values);
  [lastAlso, moving] = [also, true];
  state.set({ ...further, ...Object.fromEntries(changes) }, { origin: widget, during: handle.id });
  moving = false;
}

const pointIn = (handle, { clientX, clientY }) =>
  new DOMPoint(clientX, clientY).matrixTransform(handle.ownerSVGElement.getScreenCTM().inverse());

/** The handle under a pointer. Where the reaches of several overlap, it is the nearest. */
function handleAt(event) {
  const top = event.target.closest?.("[data-handle]");
  if (!top || !event.target.matches(".reach")) return top;
  const point = pointIn(top, event);
  const distance = (handle) => Math.hypot(placeOf(handle).x - point.x, placeOf(handle).y - point.y);
  return [...top.ownerSVGElement.querySelectorAll("[data-handle]")].reduce((a, b) => (distance(b) < distance(a) ? b : a), top);
}

document.addEventListener("pointerdown", (event) => {
  const handle = event.isPrimary && !event.button && handleAt(event);
  if (!handle) return;
  const [point, place] = [pointIn(handle, event), placeOf(handle)];
  grip = { pointer: event.pointerId, id: handle.id, x: point.x - place.x, y: point.y - place.y };
  event.preventDefault();
  handle.setPointerCapture(event.pointerId);
  handle.focus({ preventScroll: true, focusVisible: false });
  handle.closest(".widget").classList.add("dragged");
});

document.addEventListener("pointermove", (event) => {
  const handle = grip?.pointer === event.pointerId && document.getElementById(grip.id);
  if (!handle) return;
  const point = pointIn(handle, event);
  const values = Object.entries(axesOf(handle)).map(([name, axis]) => [name, valueAt(axis, point[name] - grip[name])]);
  move(handle, Object.fromEntries(values));
});

for (const name of ["pointerup", "pointercancel"]) {
  document.addEventListener(name, ({ pointerId }) => {
    if (grip?.pointer !== pointerId) return;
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
  const [axes, values, [asked, direction]] = [axesOf(handle), valuesOf(handle), KEYS[event.key]];
  const name = asked in axes ? asked : Object.keys(axes)[0];
  const axis = axes[name];
  const growsDownwards = asked === "y" && name === "y" && axis.end > axis.start;
  const steps = (growsDownwards ? -direction : direction) * (event.shiftKey ? STEPS_WITH_SHIFT : 1);
  const next = stepsByFactor(axis) ? values[name] * axis.step ** steps : values[name] + steps * axis.step;
  handle.closest(".widget").classList.add("nudged");
  move(handle, { ...values, [name]: rounded(axis, next) });
});

document.addEventListener("focusout", ({ target }) => {
  if (!target.matches?.("[data-handle]")) return;
  target.closest(".widget").classList.remove("nudged");
  state.endGesture();
});

// After a control, a phrase, Back or Reset, only the server knows where the handles belong.
document.addEventListener("glovelab:state", ({ detail: { droppedBy } }) => {
  if (moving || droppedBy) return;
  ahead.clear();
  lastAlso = null;
});

document.addEventListener("htmx:configRequest", ({ target }) => {
  for (const each of ahead.values()) if (each.widget === target.dataset.source) each.isSent = true;
});

// A reply may be for an earlier place. Before it is painted, the handle goes back to where the hand has it.
document.addEventListener("glovelab:updated", ({ detail }) => {
  for (const [id, { widget, values, isSent }] of ahead) {
    if (widget !== detail.id) continue;
    const handle = document.getElementById(id);
    if (!handle || (isSent && detail.ok)) ahead.delete(id);
    else draw(handle, values);
  }
});
