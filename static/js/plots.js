// Draws each Plotly figure before it scrolls into view, and again when its data, size or theme changes.

import { isFixed } from "./fixed.js";
import { placeLabels } from "./labels.js";
import * as state from "./state.js";

const CONFIG = { displayModeBar: false, showSendToCloud: false, showTips: false, scrollZoom: false };
const SQUARE_MARGIN = 80; // pixels that the labels of its rows take
const AHEAD_MS = 250; // between figures that are drawn far from the screen, so that a hand on a slider is not kept waiting
const drawn = new Map(); // canvas → what it was last drawn from
const near = new Set();
let loading = null;
let frame = 0;
let ahead = 0;

export function loadPlotly() {
  loading ??= new Promise((resolve, reject) => {
    const script = Object.assign(document.createElement("script"), { src: document.documentElement.dataset.plotly });
    script.addEventListener("load", resolve);
    script.addEventListener("error", () => {
      loading = null;
      reject(new Error("Plotly did not load"));
    });
    document.head.append(script);
  });
  return loading;
}

function template(colour, font) {
  const axis = {
    automargin: true, fixedrange: true, zeroline: false, gridcolor: colour("grid"), linecolor: colour("faint"),
    zerolinecolor: colour("faint"), exponentformat: "SI", minorloglabels: "complete", ticklabelstandoff: 4,
    title: { standoff: 8, font },
  };
  const layout = {
    font, xaxis: axis, yaxis: axis, dragmode: false, hovermode: "closest",
    paper_bgcolor: colour("panel"), plot_bgcolor: colour("panel"),
    colorway: [0, 1, 2, 3, 4, 5].map((number) => colour(`series-${number}`)),
    margin: { l: 44, r: 12, t: 10, b: 38 },
    legend: { orientation: "h", x: 0, y: 1, yanchor: "bottom", itemclick: false, itemdoubleclick: false },
    hoverlabel: { bgcolor: colour("paper"), bordercolor: colour("faint"), font: { ...font, color: colour("ink") } },
  };
  return { layout };
}

function pick(canvas, { points: [point] }) {
  const widget = canvas.closest(".widget");
  const { picks } = JSON.parse(canvas.parentElement.dataset.figure);
  const values = point.customdata;
  if (!picks.length || !values || isFixed(widget)) return;
  const key = (name) => (state.CARRIED.includes(name) ? name : widget.dataset.prefix + name);
  state.set(Object.fromEntries(picks.map((name, k) => [key(name), values[k]])), { origin: widget.id });
}

/** On a phone, a square of many words needs the colour bar's room, and labels no wider than its columns. */
function fitSquare([trace], layout, width) {
  const column = (width - SQUARE_MARGIN) / layout.meta.words.length;
  if (column >= 12) return;
  trace.showscale = false;
  layout.xaxis.tickfont = { size: Math.min(column, 10) };
}

function draw(canvas) {
  const source = canvas.parentElement.dataset.figure;
  const style = getComputedStyle(canvas);
  const colour = (name) => style.getPropertyValue(`--${name}`).trim();
  const size = { width: canvas.clientWidth, height: canvas.clientHeight };
  const signature = [size.width, size.height, colour("panel"), style.fontSize, source].join();
  if (!size.width || drawn.get(canvas) === signature) return;
  const isNew = !drawn.has(canvas);
  drawn.set(canvas, signature);
  const { data, layout, picks } = JSON.parse(source, (key, value) =>
    typeof value === "string" && /^var\(--[\w-]+\)$/.test(value) ? colour(value.slice(6, -1)) : value,
  );
  const font = { family: style.fontFamily, size: parseFloat(style.fontSize), color: colour("muted") };
  if (layout.meta?.words) fitSquare(data, layout, size.width);
  placeLabels(data, layout, { ...size, font });
  canvas.classList.toggle("pickable", picks.length > 0 && !isFixed(canvas));
  Plotly.react(canvas, data, { uirevision: "kept", ...layout, ...size, template: template(colour, font) }, CONFIG).then(() =>
    canvas.dispatchEvent(new CustomEvent("glovelab:drawn", { bubbles: true })),
  );
  if (isNew) canvas.on("plotly_click", (click) => pick(canvas, click));
}

/** Draw a figure even if it is far from the screen. */
export async function drawNow(canvas) {
  await loadPlotly();
  draw(canvas);
}

function drawSoon() {
  frame ||= requestAnimationFrame(async () => {
    const ready = watched.size > 0 && (await Promise.all([loadPlotly(), document.fonts.ready]).catch(() => false));
    frame = 0;
    if (!ready) return;
    near.forEach(draw);
    drawAhead();
  });
}

/** Once the page is quiet, draw the figures that never were, so that a jump does not land on a blank one. */
function drawAhead() {
  clearTimeout(ahead);
  ahead = setTimeout(() => {
    const next = [...watched].find((canvas) => !drawn.has(canvas) && canvas.clientWidth);
    if (!next) return;
    draw(next);
    drawAhead();
  }, AHEAD_MS);
}

const nearness = new IntersectionObserver(
  (entries) => {
    for (const { target, isIntersecting } of entries) near[isIntersecting ? "add" : "delete"](target);
    drawSoon();
  },
  { rootMargin: "600px 0px" },
);
const sizes = new ResizeObserver(drawSoon);
const watched = new Set();

/** Take in new figures, and let go of those that have left the page. */
export function survey() {
  for (const canvas of watched) {
    if (canvas.isConnected && canvas.matches(".plot > .canvas")) continue;
    if (drawn.delete(canvas)) Plotly.purge(canvas);
    for (const holder of [watched, near]) holder.delete(canvas);
    for (const observer of [nearness, sizes]) observer.unobserve(canvas);
  }
  for (const canvas of document.querySelectorAll(".plot > .canvas")) {
    if (watched.has(canvas)) continue;
    watched.add(canvas);
    for (const observer of [nearness, sizes]) observer.observe(canvas);
  }
  drawSoon();
}

const drawAll = () => window.Plotly && watched.forEach(draw);

survey();
for (const name of ["glovelab:updated", "htmx:afterSettle"]) document.addEventListener(name, survey);
// Plotly looks for the point under the pointer at most every 50 ms, and reports a click on the last that it found.
// Forgetting that one makes it look again when the button comes up.
document.addEventListener("pointerdown", ({ target }) => {
  const canvas = target.closest?.(".canvas");
  if (drawn.has(canvas)) Plotly.Fx.unhover(canvas);
});
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", drawSoon);
matchMedia("print").addEventListener("change", ({ matches }) => (matches ? drawAll() : drawSoon()));
addEventListener("beforeprint", drawAll);
