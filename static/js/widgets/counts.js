// The whole co-occurrence matrix: names the cell under the pointer, and moves the cells when their order changes.

import * as state from "../state.js";

const SORTING_MS = 1200;
const orders = new WeakMap(); // matrix → its words, as they were last drawn
let frame = 0;

const orderOf = (matrix) => matrix.dataset.order.split(" ");

/** The row and the column under the pointer. */
function cellAt(matrix, { clientX, clientY }) {
  const point = new DOMPoint(clientX, clientY).matrixTransform(matrix.querySelector(".heat-map").getScreenCTM().inverse());
  return [point.y, point.x].map((at) => Math.min(Math.max(Math.floor(at), 0), orderOf(matrix).length - 1));
}

function showCell(matrix, cell) {
  const groups = new Map(JSON.parse(matrix.dataset.groups));
  const words = cell.map((at) => orderOf(matrix)[at]);
  const [low, high] = words.map((word) => [...groups.keys()].indexOf(word)).sort((a, b) => a - b);
  const readout = matrix.closest(".widget").querySelector(".counts-cell");
  readout.querySelectorAll(".w").forEach((each, k) => {
    each.textContent = words[k];
    each.className = `w topic-${groups.get(words[k])}`;
  });
  readout.querySelector("b").textContent = matrix.dataset.counts.split(" ")[(high * (high + 1)) / 2 + low];
  matrix.querySelector(".counts-pointer").style.transform = `translate(${cell[1]}px,${cell[0]}px)`;
}

document.addEventListener("pointermove", (event) => {
  const matrix = event.target.closest?.(".counts-matrix");
  if (matrix) showCell(matrix, cellAt(matrix, event));
});

document.addEventListener("click", (event) => {
  const matrix = event.target.closest(".counts-matrix");
  if (!matrix) return;
  const [row, column] = cellAt(matrix, event).map((at) => orderOf(matrix)[at]);
  state.set({ [matrix.dataset.row]: row, [matrix.dataset.column]: column }, { origin: matrix.closest(".widget").id });
});

/** The [x, y] of each cell in a path from plotting/heat_map.py. */
function cellsOf(path) {
  const cells = [];
  let [x, y] = [0, 0];
  for (const [, across, down, length] of path.matchAll(/m(-?\d+) (\d+)h(\d+)/g)) {
    [x, y] = [x + Number(across), y + Number(down)];
    for (const end = x + Number(length); x < end; x++) cells.push([x, y]);
  }
  return cells;
}

/** Move each cell to where it is drawn, from where it was when the words were in the order `before`. */
function glide(matrix, before) {
  const from = orderOf(matrix).map((word) => before.indexOf(word));
  const shades = [...matrix.querySelectorAll(".heat-map path")].map((path) => {
    const drawn = path.getAttribute("d");
    return { path, drawn, cells: cellsOf(drawn) };
  });
  const start = performance.now();
  (function step() {
    const time = (performance.now() - start) / SORTING_MS;
    const share = (1 - Math.cos(Math.PI * time)) / 2;
    const at = from.map((old, now) => old + (now - old) * share);
    for (const { path, drawn, cells } of shades) {
      path.setAttribute("d", time < 1 ? cells.map(([x, y]) => `M${at[x]} ${at[y] + 0.5}h1`).join("") : drawn);
    }
    if (time < 1) frame = requestAnimationFrame(step);
  })();
}

for (const matrix of document.querySelectorAll(".counts-matrix")) orders.set(matrix, orderOf(matrix));

document.addEventListener("glovelab:updated", ({ detail: { id, ok } }) => {
  const matrix = document.querySelector(`#${id}-view .counts-matrix`);
  if (!ok || !matrix) return;
  const [before, now] = [orders.get(matrix), orderOf(matrix)];
  cancelAnimationFrame(frame);
  orders.set(matrix, now);
  if (before && String(before) !== String(now) && !matchMedia("(prefers-reduced-motion: reduce)").matches) glide(matrix, before);
});
