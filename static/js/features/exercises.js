// Checks answers without a reload, and remembers which exercises are done.
// The questions follow the settings only while they are near the screen, and only once the widgets have.

import { keep, recall } from "../kept.js";
import * as state from "../state.js";

const REST_MS = 300;
const section = document.querySelector("[data-exercises]");
const items = (scope = section) => [...scope.querySelectorAll(".exercise")];
const changed = new Set();
let near = false;
let timer = 0;
let queue = Promise.resolve();

function showProgress() {
  const done = recall("exercises");
  for (const item of items()) item.querySelector(".done").hidden = !done[item.dataset.name];
  const all = section.dataset.all.split(" ");
  const count = (names) => `${names.filter((name) => done[name]).length} of ${names.length}`;
  const here = items().map((item) => item.dataset.name);
  section.querySelector(".progress span").textContent = `Done: ${count(here)} here, and ${count(all)} in the essay.`;
  section.querySelector("[data-forget]").hidden = !all.some((name) => done[name]);
}

/** A question that has not changed keeps what is typed in it. Its verdict goes if other settings have moved. */
function takeIn(fresh, asked, keys) {
  section.querySelector(".exercises-about").replaceWith(fresh.querySelector(".exercises-about"));
  if (items().length !== items(fresh).length) return section.querySelector("ol").replaceWith(fresh.querySelector("ol"));
  for (const item of items(fresh)) {
    const old = document.getElementById(item.id);
    if (old.dataset.fingerprint !== item.dataset.fingerprint) {
      const focused = old.contains(document.activeElement);
      old.replaceWith(item);
      if (focused) item.querySelector("input:not([type=hidden])")?.focus({ preventScroll: true });
    } else if (asked === item.dataset.name || keys.some((key) => !item.dataset.sets.split(" ").includes(key))) {
      old.querySelector(".feedback").replaceChildren(...item.querySelector(".feedback").childNodes);
    }
  }
}

async function load(asked, extra, keys) {
  const query = new URLSearchParams([...state.params()].filter(([key]) => !key.startsWith("exercise.")));
  for (const { dataset } of items()) query.set(`exercise.${dataset.name}`, dataset.variant);
  for (const [key, value] of Object.entries(extra)) query.set(key, value);
  const reply = await fetch(`${section.dataset.exercises}?${query}`);
  if (!reply.ok) throw new Error(`status ${reply.status}`);
  takeIn(new DOMParser().parseFromString(await reply.text(), "text/html"), asked, keys);
  if (section.querySelector(`#exercise-${asked} .right`)) keep("exercises", { ...recall("exercises"), [asked]: true });
  showProgress();
}

function ask(asked = null, extra = {}) {
  const keys = [...changed];
  changed.clear();
  queue = queue
    .then(() => load(asked, extra, keys))
    .catch(() => {
      keys.forEach((key) => changed.add(key));
      const problem = { className: "problem", textContent: "The server did not answer. Try again in a moment." };
      section.querySelector(`#exercise-${asked} .feedback`)?.replaceChildren(Object.assign(document.createElement("p"), problem));
    });
}

function refreshSoon() {
  clearTimeout(timer);
  if (!changed.size || !near) return;
  timer = setTimeout(() => {
    if (document.documentElement.hasAttribute("data-busy")) return refreshSoon();
    if (changed.size) ask();
  }, REST_MS);
}

if (section) {
  if ("later" in section.dataset) for (const key of state.params().keys()) changed.add(key);
  document.addEventListener("glovelab:state", ({ detail: { keys } }) => {
    for (const key of keys) if (state.CARRIED.includes(key)) changed.add(key);
    refreshSoon();
  });
  document.addEventListener("glovelab:updated", refreshSoon);
  new IntersectionObserver(
    (entries) => {
      near = entries.at(-1).isIntersecting;
      refreshSoon();
    },
    { rootMargin: "400px" },
  ).observe(section);

  section.addEventListener("submit", (event) => {
    event.preventDefault();
    const { name, value } = event.submitter;
    const typed = new FormData(event.target).get("exercise.answer") ?? "";
    ask(event.target.closest(".exercise").dataset.name, { "exercise.answer": typed, [name]: value });
  });
  // An error or a "Right." was about the last answer. A hint stays, since it helps with the next.
  section.addEventListener("input", ({ target }) => {
    target.closest(".exercise")?.querySelector(".feedback :is(.problem, .right)")?.remove();
  });
  section.querySelector("[data-forget]").addEventListener("click", () => {
    keep("exercises", {});
    showProgress();
  });
  showProgress();
}
