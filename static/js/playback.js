// Play, pause and step for a slider. Playing waits for each reply, so it never outruns the server.

import { send } from "./controls.js";
import * as state from "./state.js";

const WHOLE_RUN_MS = 6000;
let playing = null;

function move(control, by, during) {
  const range = control.querySelector("[type=range]");
  const value = range.valueAsNumber + by * Number(range.step);
  if (value < Number(range.min) || value > Number(range.max)) return false;
  send(control, String(value), during);
  return true;
}

/** Take one step. A step past the last place leads to the first. */
function advance(control, during) {
  if (!move(control, 1, during)) send(control, control.querySelector("[type=range]").min, during);
}

function label(button, word) {
  button.textContent = word;
  button.setAttribute("aria-label", button.getAttribute("aria-label").replace(/^\w+/, word));
}

function pause() {
  if (!playing) return;
  clearTimeout(playing.timer);
  label(playing.button, "Play");
  playing = null;
  state.endGesture();
}

function play(button) {
  const control = button.closest(".control");
  const range = control.querySelector("[type=range]");
  const steps = (range.max - range.min) / range.step;
  if (!steps) return;
  playing = { button, control, interval: steps > 400 ? 500 : Math.min(1200, WHOLE_RUN_MS / steps) };
  label(button, "Pause");
  advance(control, button);
}

document.addEventListener("glovelab:updated", ({ detail: { id, ok } }) => {
  if (playing?.control.closest(".widget").id !== id) return;
  if (!ok) return pause();
  clearTimeout(playing.timer);
  playing.timer = setTimeout(() => move(playing.control, 1, playing.button) || pause(), playing.interval);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest(".transport button");
  if (!button) return;
  const wasPlaying = playing?.button === button;
  pause();
  if (button.dataset.step === "1") advance(button.closest(".control"), null);
  else if (button.dataset.step) move(button.closest(".control"), -1, null);
  else if (!wasPlaying) play(button);
});

document.addEventListener("input", ({ target }) => playing?.control.contains(target) && pause());
// Other controls may be moved during play. A phrase, Reset or Back asks for one case, which play would leave.
document.addEventListener("click", ({ target }) => target.closest("a[data-set], #reset") && pause(), { capture: true });
addEventListener("popstate", pause);
// So does a hand on the drawing itself.
for (const name of ["pointerdown", "keydown"]) {
  document.addEventListener(name, ({ target }) => playing?.control.closest(".widget").contains(target.closest?.("[data-handle]")) && pause());
}
