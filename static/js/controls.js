// Controls write to the state, and are brought back into line with it and with each result.

import * as state from "./state.js";

const TYPING_PAUSE_MS = 450;
const CONTROLS = ".controls .control";
const inForce = new Map(); // control → its value in the state or, since then, in its widget's result
let typing = null;

const widgetOf = (element) => element.closest(".widget");
const stopsOf = (range) => range?.dataset.stops?.split(" ").map(Number);
export const inputOf = (control) => control.querySelector("[name]");
export const stateOf = (widget) => JSON.parse(widget.querySelector(".result").dataset.state);

function placeRange(range, value) {
  const stops = stopsOf(range);
  if (stops) {
    const above = stops.findIndex((stop) => stop >= Number(value));
    range.value = above < 0 ? stops.length - 1 : above;
    range.setAttribute("aria-valuetext", value);
  } else range.value = Number(value);
}

/** Whether a box is being typed in, and what it holds may be on the way to something longer, as 0.0 is to 0.05. */
function isUnfinished(input, value) {
  if (input === typing?.input) return true;
  const inHand = input === document.activeElement && input.type === "number";
  return inHand && (input.value === "" ? !state.params().has(input.name) : input.valueAsNumber === Number(value));
}

/** Give a menu an option for a value that it does not list, for as long as that is its value. */
function offer(menu, value) {
  for (const extra of menu.querySelectorAll("[data-extra]")) if (extra.value !== value) extra.remove();
  if ([...menu.options].some((option) => option.value === value)) return;
  menu.prepend(new Option(value || menu.dataset.blank, value));
  menu.options[0].dataset.extra = "";
}

function show(control, value) {
  const input = inputOf(control);
  inForce.set(control, value);
  if (input.tagName === "SELECT") offer(input, value);
  if (input.value !== value && !isUnfinished(input, value)) input.value = value;
  const range = control.querySelector("[type=range]");
  if (range) placeRange(range, value);
}

export function send(control, value, during = null) {
  const input = inputOf(control);
  const emptied = value === "" && !input.matches("textarea, [type=text]");
  state.set({ [input.name]: emptied ? null : value }, { origin: widgetOf(control).id, during });
}

/** Hide the box for a text when there is none, but not from under the reader's cursor or a pressed pointer. */
function hideIfUnused(control, unused) {
  const later = (target, name) =>
    target.addEventListener(name, () => setTimeout(() => hideIfUnused(control, !inputOf(control).value)), { once: true });
  if (!unused || control.hidden) control.hidden = unused;
  else if (control.contains(document.activeElement)) later(control, "focusout");
  else if (document.body.matches(":active")) later(document, "pointerup");
  else control.hidden = true;
}

function write(place, text) {
  if (place.textContent !== text) place.textContent = text;
}

/** Show what the server made of the settings, such as a word that it picked, and any problem beside its control. */
export function followResult(widget, { values, ends, blank, prompts }, problem) {
  let refused = null;
  for (const control of widget.querySelectorAll(CONTROLS)) {
    const name = control.dataset.setting;
    if ("optional" in control.dataset) hideIfUnused(control, !(name in values));
    const range = control.querySelector("[type=range]");
    if (range && name in ends) range.max = ends[name];
    show(control, blank.includes(name) ? "" : (values[name] ?? ""));
    if (name === problem?.setting && !control.hidden) refused = control;
    write(control.querySelector(".problem"), control === refused ? problem.detail : (prompts[name] ?? ""));
    if (control === refused) inputOf(control).setAttribute("aria-invalid", "true");
    else inputOf(control).removeAttribute("aria-invalid");
  }
  refused?.closest("details")?.setAttribute("open", "");
  complain(widget, problem && !refused ? problem.detail : "");
}

/** Put a message that is about no one control under them all. */
export function complain(widget, message) {
  write(widget.querySelector(".problem.general"), message);
}

function stopTyping() {
  const input = typing?.input;
  clearTimeout(typing?.timer);
  typing = null;
  return input;
}

function sendTyped() {
  const input = stopTyping();
  if (input) send(input.closest(".control"), input.value, input);
}

/** Put back in a box what is in force, in place of what was left unfinished. */
function restore(input) {
  const control = input?.closest(CONTROLS);
  if (control && inForce.has(control)) show(control, inForce.get(control));
}

/**
 * The number one step from a box's. That is its slider's next stop or step, or with no slider a step in its last
 * decimal place. A count whose stops begin 1, 2 goes by ones.
 */
function stepped(input, direction) {
  const value = input.valueAsNumber || 0;
  const range = input.parentElement.querySelector("[type=range]");
  const stops = stopsOf(range);
  if (stops && !(stops[0] === 1 && stops[1] === 2)) {
    return (direction > 0 ? stops.find((stop) => stop > value) : stops.findLast((stop) => stop < value)) ?? value;
  }
  const step = range ? Number(range.step || 1) : 10 ** -(input.value.split(".")[1]?.length ?? 0);
  const most = range && !stops ? Number(range.max) : Infinity;
  return Math.min(most, Math.max(Number(input.min || -Infinity), Number((value + direction * step).toFixed(10))));
}

document.addEventListener("input", ({ target }) => {
  const control = target.closest(CONTROLS);
  if (!control) return;
  if (typing?.input === target) stopTyping();
  else sendTyped();
  if (target.type === "range") send(control, String(stopsOf(target)?.[target.valueAsNumber] ?? target.value), target);
  else if (target.tagName === "TEXTAREA") send(control, target.value, target);
  else if (target.tagName === "SELECT") send(control, target.value);
  else typing = { input: target, timer: setTimeout(sendTyped, TYPING_PAUSE_MS) };
});

// What was typed goes before whatever the reader does next. A box that is left as it was found has no change event.
for (const name of ["change", "focusout"]) {
  document.addEventListener(name, ({ target }) => {
    if (!target.matches?.(`${CONTROLS} :is(input, select, textarea)`)) return;
    sendTyped();
    state.endGesture();
    if (target.type === "number" && name === "focusout") setTimeout(restore, 0, target);
  });
}
for (const name of ["pointerdown", "click"]) {
  document.addEventListener(name, ({ target }) => target !== typing?.input && sendTyped(), { capture: true });
}
addEventListener("popstate", () => restore(stopTyping()));

document.addEventListener("keydown", (event) => {
  const direction = { ArrowUp: 1, ArrowDown: -1 }[event.key];
  if (!direction || !event.target.matches(`${CONTROLS} [type=number]`)) return;
  event.preventDefault();
  event.target.value = stepped(event.target, direction);
  event.target.dispatchEvent(new Event("input", { bubbles: true }));
});

document.addEventListener("submit", (event) => {
  if (!event.target.matches(".controls")) return;
  event.preventDefault();
  sendTyped();
});

/** Put the state's value of each of these settings in its controls. */
export function showState(keys) {
  const given = state.params();
  for (const control of document.querySelectorAll(CONTROLS)) {
    const key = inputOf(control).name;
    if (keys.includes(key) && given.has(key)) show(control, given.get(key));
  }
}

document.addEventListener("glovelab:state", ({ detail: { keys } }) => showState(keys));
document.addEventListener("glovelab:controls", allowAnyNumber);

/** A step is for the arrow keys without scripts. Here it would only make a browser call 0.33 invalid. */
function allowAnyNumber() {
  for (const input of document.querySelectorAll(`${CONTROLS} [type=number]`)) input.step = "any";
}

allowAnyNumber();
for (const control of document.querySelectorAll(CONTROLS)) {
  const input = inputOf(control);
  const first = input.defaultValue ?? input.querySelector("[selected]").value;
  inForce.set(control, first);
  // The reader may have been quicker than this script.
  if (input.value !== "" && input.value !== first) {
    const value = input.value;
    document.addEventListener("DOMContentLoaded", () => send(control, value));
  }
}
