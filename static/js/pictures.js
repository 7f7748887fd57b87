// Saves a figure as PNG or SVG. Away from the page it must explain itself, so it takes its title, its summary
// and the settings along. A Plotly figure is drawn afresh: never smaller than on the screen, so that all its labels have room.

import { copyAsSvg, element, fontRules } from "./drawing-copies.js";
import { placeLabels } from "./labels.js";
import { drawNow } from "./plots.js";

// Only a drawing takes the page's own fonts along.
const FAMILY = "Helvetica, Arial, 'Liberation Sans', sans-serif";
const [LEAST_WIDTH, MARGIN, LEAST_HEIGHT, SHARPNESS] = [760, 20, 340, 2];
const pen = document.createElement("canvas").getContext("2d");

const textOf = (element) => element?.textContent.replace(/\s+/g, " ").trim() ?? "";

function wrapped(text, font, width) {
  pen.font = font;
  const lines = [];
  for (const word of text.split(" ").filter(Boolean)) {
    const longer = `${lines.at(-1)} ${word}`;
    if (lines.length && pen.measureText(longer).width <= width) lines[lines.length - 1] = longer;
    else lines.push(word);
  }
  return lines;
}

/** The name by which this page's menus know a value, such as an upload's id. */
function nameOf(value) {
  const option = document.querySelector(`.is-menu option[value="${CSS.escape(value)}"]`);
  return JSON.parse(document.body.dataset.names)[value] ?? option?.text ?? value;
}

/** The settings that gave the figure. Its controls may say otherwise, if their last change was refused. */
function settingsOf(widget) {
  const { values = {} } = JSON.parse(widget?.querySelector(".result")?.dataset.state ?? "{}");
  const controls = [...(widget?.querySelectorAll(".controls .control:not(.is-text, .is-line)") ?? [])];
  const shown = controls.filter((control) => control.offsetParent && values[control.dataset.setting]);
  const parts = shown.map((control) => {
    const value = values[control.dataset.setting];
    const option = [...control.querySelectorAll("option")].find((each) => each.value === value);
    return `${textOf(control.querySelector("label"))}: ${option?.text ?? value}`;
  });
  const printed = [...(widget?.querySelectorAll(".setting:not(.is-text, .is-line)") ?? [])].filter((each) => each.offsetParent);
  parts.push(...printed.map((each) => [...each.children].map(textOf).join(": ")));
  if (values.vectors && ![...shown, ...printed].some((each) => each.dataset.setting === "vectors")) {
    parts.push(`Vectors: ${nameOf(values.vectors)}`);
  }
  return ["GloveLab", ...parts].join(" · ");
}

/** The size at which the picture's font takes no more room than a font of the screen. */
function sizeToMatch({ family, size }) {
  const [screen, picture] = [family, FAMILY].map((name) => {
    pen.font = `${size}px ${name}`;
    return pen.measureText("the quick brown fox jumps over the lazy dog").width;
  });
  return size * Math.min(1, screen / picture);
}

/** The traces with room found for labels that had none on the screen, unless that would cost one that it shows. */
function withMoreLabels(data, original, options) {
  const fuller = structuredClone(data);
  fuller.forEach((trace, t) => {
    if (trace.meta === "words" && original.data[t]?.text?.length === trace.text.length) trace.text = original.data[t].text;
  });
  placeLabels(fuller, original.layout, options);
  const loses = (trace, t) => trace.meta === "words" && trace.text.some((label, k) => label && !fuller[t].text[k]);
  return data.some(loses) ? data : fuller;
}

async function plotOf(canvas, width, height) {
  const { data, layout } = JSON.parse(JSON.stringify({ data: canvas.data, layout: canvas.layout }));
  const original = JSON.parse(canvas.parentElement.dataset.figure);
  const { font } = layout.template.layout;
  Object.assign(font, { family: FAMILY, size: sizeToMatch(font) });
  for (const name of Object.keys(layout).filter((key) => /^[xy]axis/.test(key))) {
    if (original.layout[name]?.range) layout[name].range = original.layout[name].range;
  }
  const figure = { data: withMoreLabels(data, original, { width, height, font }), layout };
  const text = await Plotly.toImage(figure, { format: "svg", width, height, imageDataOnly: true });
  return new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
}

/** A Plotly figure: its title, its size, its shapes and its summary. */
async function plotted(figure) {
  const canvas = figure.querySelector(".canvas");
  await drawNow(canvas);
  const width = Math.max(LEAST_WIDTH, canvas.clientWidth);
  const height = Math.max(LEAST_HEIGHT, canvas.clientHeight, parseInt(canvas.style.getPropertyValue("--height")) || 0);
  // An invitation to click makes no sense on a picture.
  const summary = textOf(figure.querySelector(".summary")).replace(/ (Choose|Click) [^.]*\.$/, "");
  return { title: textOf(figure.querySelector("figcaption")), width, height, shapes: [await plotOf(canvas, width, height)], summary };
}

/** The same for a result that is drawn in SVG. It is saved whole, with the words around its drawings. */
async function drawn(result) {
  const { left, top, width, bottom } = result.getBoundingClientRect();
  const zoom = Math.max(1, LEAST_WIDTH / width);
  const { shapes, lowest } = copyAsSvg(result);
  const placed = element("g", { transform: `scale(${zoom}) translate(${-left} ${-top})` }, ...shapes);
  return {
    title: textOf(result.closest(".widget").querySelector(".widget-title")),
    width: Math.ceil(zoom * width),
    height: Math.ceil(zoom * (Math.min(lowest, bottom) - top)),
    shapes: [element("style", {}, await fontRules(result)), placed],
    summary: "",
  };
}

async function pictureOf(figure) {
  const colour = (name) => getComputedStyle(figure).getPropertyValue(`--${name}`).trim();
  const { title, shapes, summary, ...inner } = await (figure.matches(".plot") ? plotted(figure) : drawn(figure));
  const parts = [];
  let y = MARGIN;
  const write = (text, size, fill, weight = "normal") => {
    for (const line of wrapped(text, `${weight} ${size}px ${FAMILY}`, inner.width)) {
      parts.push(element("text", { x: MARGIN, y: y + size, fill, "font-size": size, "font-weight": weight }, line));
      y += Math.round(size * 1.4);
    }
    y += 6;
  };
  write(title, 18, colour("ink"), "bold");
  parts.push(element("g", { transform: `translate(${MARGIN} ${y})` }, ...shapes));
  y += inner.height + 8;
  write(summary, 13, colour("ink"));
  write(settingsOf(figure.closest(".widget")), 11, colour("muted"));
  const [width, height] = [inner.width + 2 * MARGIN, y + MARGIN / 2];
  const sheet = element("rect", { width, height, fill: colour("panel") });
  const frame = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FAMILY };
  const svg = element("svg", frame, element("title", {}, title), sheet, ...parts);
  return { title, svg: new Blob([new XMLSerializer().serializeToString(svg)], { type: "image/svg+xml" }) };
}

async function asPng(svg) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(svg) });
  await image.decode();
  const bitmap = Object.assign(document.createElement("canvas"), {
    width: image.width * SHARPNESS, height: image.height * SHARPNESS,
  });
  bitmap.getContext("2d").drawImage(image, 0, 0, bitmap.width, bitmap.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve) => bitmap.toBlob(resolve, "image/png"));
}

/** Save one Plotly figure, or a widget's result that has drawings. */
export async function save(figure, format) {
  const { title, svg } = await pictureOf(figure);
  const name = title.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60).replace(/^-|-$/g, "");
  const href = URL.createObjectURL(format === "png" ? await asPng(svg) : svg);
  Object.assign(document.createElement("a"), { href, download: `${name || "figure"}.${format}` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
