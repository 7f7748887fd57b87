// The factorisation: pointing at a cell lights it and fills in its equation. A click or an arrow key chooses it.

import * as state from "../state.js";

const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };
const SIZE = 72;
let parsed = { text: null };
let chosen = null; // the id and cell of a choice that is ahead of the server
let pointed = null; // the id and cell under the pointer

const within = (index) => Math.min(Math.max(Math.floor(index), 0), SIZE - 1);
const fixed = (value, places = 2) => value.toFixed(places).replace(/^-(?=[0.]+$)/, "").replace("-", "−");
const chosenCell = (figure) => (chosen?.id === figure.id ? chosen.cell : figure.dataset.cell.split(" ").map(Number));

function numbersOf(figure) {
  const text = figure.dataset.numbers;
  if (text !== parsed.text) parsed = { text, ...JSON.parse(text) };
  return parsed;
}

function show(figure, [i, j]) {
  const { words, topics, parameters, counts } = numbersOf(figure);
  const [wordVectors, contextVectors, wordBiases, contextBiases] = parameters;
  const dot = wordVectors[i].reduce((sum, value, k) => sum + value * contextVectors[j][k], 0);
  const count = counts[Math.max(i, j)][Math.min(i, j)];
  const texts = {
    dot: fixed(dot),
    wordBias: fixed(wordBiases[i]),
    contextBias: fixed(contextBiases[j]),
    prediction: fixed(dot + wordBiases[i] + contextBiases[j]),
    count: count ? fixed(count, 1) : "empty",
    logCount: count ? fixed(Math.log(count)) : "not fitted",
  };
  figure.style.setProperty("--i", i);
  figure.style.setProperty("--j", j);
  for (const each of figure.querySelectorAll("[data-shows]")) each.textContent = texts[each.dataset.shows];
  for (const each of figure.querySelectorAll("[data-names]")) {
    const index = each.dataset.names === "row" ? i : j;
    each.textContent = words[index];
    each.className = `w topic-${topics[index]}`;
  }
}

function choose(figure, cell, during = null) {
  const { words } = numbersOf(figure);
  const changes = figure.dataset.settings.split(" ").map((key, axis) => [key, words[cell[axis]]]);
  state.set(Object.fromEntries(changes), { origin: figure.closest(".widget").id, during });
  [chosen, pointed] = [{ id: figure.id, cell }, null];
  show(figure, cell);
}

/** The cell under a pointer. Over W only the row changes, and over W̃ᵀ only the column. */
function cellAt(matrix, { clientX, clientY }) {
  const box = matrix.getBoundingClientRect();
  const [i, j] = chosenCell(matrix.closest(".product"));
  const { picks } = matrix.dataset;
  return [
    picks.includes("row") ? within((SIZE * (clientY - box.top)) / box.height) : i,
    picks.includes("column") ? within((SIZE * (clientX - box.left)) / box.width) : j,
  ];
}

function onMatrix(name, act) {
  document.addEventListener(name, (event) => {
    const matrix = event.target.closest?.(".product-matrix");
    if (matrix) act(matrix.closest(".product"), cellAt(matrix, event), event);
  });
}

onMatrix("pointermove", (figure, cell) => {
  pointed = { id: figure.id, cell };
  show(figure, cell);
});
onMatrix("pointerup", (figure, cell, { button }) => button || choose(figure, cell));
onMatrix("pointerout", (figure) => {
  pointed = null;
  show(figure, chosenCell(figure));
});

document.addEventListener("keydown", (event) => {
  if (!event.target.matches?.(".product-grid") || !(event.key in MOVES) || event.altKey || event.metaKey) return;
  event.preventDefault();
  const figure = event.target.closest(".product");
  const cell = chosenCell(figure).map((index, axis) => within(index + MOVES[event.key][axis]));
  choose(figure, cell, figure.id);
});

document.addEventListener("focusout", ({ target }) => target.matches?.(".product-grid") && state.endGesture());
document.addEventListener("glovelab:state", () => (chosen = null));

// A reply may be for an earlier cell, so the light goes back to where the hand has it.
document.addEventListener("glovelab:updated", () => {
  const ahead = pointed ?? chosen;
  const figure = ahead && document.getElementById(ahead.id);
  if (figure) show(figure, ahead.cell);
});
