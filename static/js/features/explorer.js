// On the explorer, a click on a word in the reader's own maps looks that word up.

import { isFixed } from "../fixed.js";
import * as state from "../state.js";

const listening = new WeakSet();

document.addEventListener("glovelab:drawn", ({ target: canvas }) => {
  const lookUp = document.querySelector(".widget#nearby");
  if (!lookUp || isFixed(lookUp) || !canvas.closest("#map, #axes")) return;
  canvas.classList.add("pickable");
  if (listening.has(canvas)) return;
  listening.add(canvas);
  canvas.on("plotly_click", ({ points: [point] }) => {
    state.set({ "nearby.word": point.customdata[0] }, { origin: lookUp.id });
    lookUp.scrollIntoView();
  });
});

// Plotly answers only to a click on a point's dot. Readers aim at its label, so pass those clicks on.
document.addEventListener("click", ({ target, clientX: x, clientY: y }) => {
  const canvas = target.closest?.(".canvas.pickable");
  if (!canvas?.data || canvas.querySelector(".hoverlayer .hovertext")) return;
  const label = [...canvas.querySelectorAll(".textpoint text")].find((text) => {
    const { left, right, top, bottom } = text.getBoundingClientRect();
    return left <= x && x <= right && top <= y && y <= bottom;
  });
  for (const trace of canvas.data.filter((each) => label && each.meta === "words")) {
    const at = trace.text.indexOf(label.dataset.unformatted);
    if (at >= 0) return void canvas.emit("plotly_click", { points: [{ customdata: trace.customdata[at] }] });
  }
});
