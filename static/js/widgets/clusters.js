// Plays the frames of training on the map of the 72 words, and lets the reader pick a word.

import { concerns } from "../changes.js";
import * as state from "../state.js";

const START_MS = 700;
const REWIND_MS = 400;
const frameMs = (number) => Math.max(300, 700 - 50 * number); // slowly at first, when words move furthest
const WORDS = ".clusters-word:not(.guest)";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const plays = new Map(); // map → the function that ends its play

/** Wait, and go on waiting while the tab is hidden. */
const pause = (ms) => new Promise((resume) => setTimeout(() => requestAnimationFrame(resume), ms));
const placesOf = (word) => ["--wide", "--narrow"].map((name) => word.style.getPropertyValue(name));
const inPixels = ([x, y]) => `${x}px,${y}px`;

function put(word, [wide, narrow]) {
  word.style.setProperty("--wide", wide);
  word.style.setProperty("--narrow", narrow);
}

/** The frames come with the default map. Any others are asked for. */
async function framesOf(map) {
  if (map.dataset.frames) return JSON.parse(map.dataset.frames);
  const address = new URL(map.dataset.embed, location.href);
  address.searchParams.set("replay", "true");
  address.searchParams.set("only", "clusters");
  const html = await fetch(address).then((reply) => reply.text(), () => "");
  const embedded = new DOMParser().parseFromString(html, "text/html").querySelector(".clusters");
  return JSON.parse(embedded?.dataset.frames ?? "[]");
}

async function play(map, rewindMs) {
  plays.get(map)?.();
  const words = [...map.querySelectorAll(WORDS)];
  const [trained, total] = [words.map(placesOf), Number(map.dataset.updates)];
  const progress = map.querySelector(".clusters-progress span");
  const end = () => {
    plays.delete(map);
    map.classList.remove("playing");
    map.removeAttribute("style");
    words.forEach((word, k) => put(word, trained[k]));
  };
  plays.set(map, end);
  const early = (await framesOf(map)).map(([updates, places]) => [updates, places.map((both) => both.map(inPixels))]);
  for (const [number, [updates, places]] of [...early, [total, trained]].entries()) {
    if (plays.get(map) !== end) return;
    map.classList.add("playing");
    map.style.setProperty("--glide", number ? `${frameMs(number) + 40}ms linear` : `${rewindMs}ms`);
    map.style.setProperty("--done", number / early.length);
    progress.textContent = updates ? `Training: update ${updates.toLocaleString("en-GB")}` : "Random start";
    words.forEach((word, k) => put(word, places[k]));
    await pause(number ? frameMs(number) : rewindMs + START_MS);
  }
  if (plays.get(map) === end) end();
}

/** Pick a word. Picking it again, or the space between words, puts it down. */
function pick(map, word) {
  const name = word && !word.hasAttribute("aria-pressed") ? word.textContent : null;
  state.set({ [map.dataset.wordKey]: name }, { origin: map.closest(".widget").id });
}

function middleOf(word) {
  const { x, y, width, height } = word.getBoundingClientRect();
  return [x + width / 2, y + height / 2];
}

/** The word of a map with the least cost, which is a function of how far it is across and down from a point. */
function best(map, [x, y], cost) {
  const costs = [...map.querySelectorAll(WORDS)].map((word) => {
    const [wordX, wordY] = middleOf(word);
    return [cost(wordX - x, wordY - y), word];
  });
  return costs.filter(([each]) => each < Infinity).sort(([a], [b]) => a - b)[0]?.[1];
}

document.addEventListener("click", ({ target, clientX, clientY }) => {
  const map = target.closest(".clusters");
  if (!map) return;
  if (target.closest("button")) play(map, REWIND_MS);
  else if (target.closest("svg")) {
    // A finger may miss a small word by a little.
    const justMissed = (across, down) => (Math.abs(across) < 30 && Math.abs(down) < 20 ? Math.hypot(across, 2 * down) : Infinity);
    pick(map, target.closest(WORDS) ?? best(map, [clientX, clientY], justMissed));
  }
});

document.addEventListener("keydown", (event) => {
  const word = event.target.closest?.(WORDS);
  if (!word || event.altKey || event.ctrlKey || event.metaKey) return;
  const map = word.closest(".clusters");
  if (event.key in ARROWS) {
    const [x, y] = ARROWS[event.key];
    const ahead = (across, down) => (across * x + down * y > 2 ? Math.abs(across) * (y ? 1.5 : 1) + Math.abs(down) * (x ? 4 : 1) : Infinity);
    const next = best(map, middleOf(word), ahead) ?? word;
    for (const each of map.querySelectorAll(WORDS)) each.tabIndex = each === next ? 0 : -1;
    next.focus();
  } else if (event.key === "Enter" || event.key === " ") pick(map, word);
  else return;
  event.preventDefault();
});

document.addEventListener("glovelab:state", ({ detail: { keys } }) => {
  for (const [map, end] of plays) if (keys.some((key) => concerns(map.closest(".widget").id, key))) end();
});

// A reply has put the words where they now belong.
document.addEventListener("glovelab:updated", ({ detail: { id, ok } }) => ok && plays.delete(document.querySelector(`#${id} .clusters`)));

// The stylesheet decides whether the words wait to be played: with reduced motion they do not.
for (const widget of document.querySelectorAll("[data-widget=clusters]")) {
  const waiting = widget.querySelector(WORDS)?.getAnimations().length;
  widget.dataset.started = "";
  if (waiting) play(widget.querySelector(".clusters"), 0);
}
