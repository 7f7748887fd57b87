// Starts the engine once the page is readable, and says quietly what the reader is waiting for.

import { regionsOf } from "../regions.js";
import { sources } from "./arrival.js";
import { ask, engine, start } from "./engine.js";

const SLOW_MS = 800;
const MESSAGE_MS = 10000;
const line = document.getElementById("engine");
let slowTimer = 0;
let isSlow = false;
let message = "";

const awaited = () => [...engine.pending.values()].filter((request) => !request.message.isIdle);

function status() {
  if (engine.state === "loading") return awaited().length ? "Loading Python. Your settings will apply in a moment." : "Loading Python for the sliders…";
  if (!isSlow) return message;
  const bytes = Math.max(0, ...awaited().map((request) => request.bytes ?? 0));
  return bytes ? `Downloading ${(bytes / 1e6).toFixed(1)} MB of data…` : "Computing…";
}

function noteSlow() {
  isSlow = true;
  show();
}

function show() {
  if (awaited().length) slowTimer ||= setTimeout(noteSlow, SLOW_MS);
  else {
    clearTimeout(slowTimer);
    [slowTimer, isSlow] = [0, false];
  }
  document.documentElement.dataset.engineState = engine.state;
  if (line.textContent !== status()) line.textContent = status();
}

/** Show a message for a while. */
export function say(text) {
  message = text;
  show();
  setTimeout(() => {
    if (message === text) message = "";
    show();
  }, MESSAGE_MS);
}

document.addEventListener("glovelab:engine", show);

// A result is faded while it is not that of the settings in its controls.
const mark = (id, isOutdated) => regionsOf(id).forEach((region) => region.classList.toggle("outdated", isOutdated));
for (const { dataset } of sources) if ("later" in dataset) mark(dataset.source, true);
document.addEventListener("htmx:beforeSend", ({ target }) => mark(target.dataset.source, true));
document.addEventListener("glovelab:updated", ({ detail: { id } }) => mark(id, false));

// A widget's first result imports its module and compiles its templates, so it is tried before the reader's hand comes.
// That is at its default settings: the reader's may take long, and the engine would do nothing else meanwhile.
const nearing = new IntersectionObserver((entries) => {
  for (const { target: widget } of entries.filter((entry) => entry.isIntersecting)) {
    nearing.unobserve(widget);
    const source = sources.find((each) => each.dataset.source === widget.id);
    ask(`${source.getAttribute("hx-get")}?only=${widget.id}&draft=1`, { isIdle: true }).catch(() => {});
  }
}, { rootMargin: "300px" });

addEventListener("load", () =>
  setTimeout(async () => {
    await document.fonts.ready;
    if (sources.length) start();
    for (const widget of document.querySelectorAll(".widget:not([data-fixed])")) nearing.observe(widget);
  }, 300),
);
