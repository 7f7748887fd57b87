// Copies SVG drawings and the words around them, so that they look the same away from the page: their styles and their fonts go with them.

const INHERITED = `color fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset
  stroke-linecap stroke-linejoin paint-order marker-start marker-end font-family font-size font-style font-weight
  font-variant-numeric letter-spacing text-anchor dominant-baseline visibility image-rendering shape-rendering`.split(/\s+/);
const UNSET = {
  opacity: "1", "clip-path": "none", "mask-image": "none", filter: "none", "mix-blend-mode": "normal", "vector-effect": "none",
  "text-decoration-line": "none", "stop-color": "rgb(0, 0, 0)", "stop-opacity": "1", "flood-color": "rgb(0, 0, 0)",
};
const FOR_THE_PAGE = /^(class|style|role|tabindex|data-.*|aria-.*)$/;
const NO_PART_OF_A_PICTURE = "button, details:not([open]), summary, input, select, .unseen, annotation";

export function element(name, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", name);
  for (const [key, value] of Object.entries(attributes)) made.setAttribute(key, value);
  made.append(...children);
  return made;
}

/** A copy of an SVG element, with each style that it would not inherit from `outer`. Null if it is not displayed. */
function styledCopy(original, outer = null) {
  const style = getComputedStyle(original);
  if (style.display === "none" && !original.closest("defs, title")) return null;
  const copy = original.cloneNode();
  for (const { name } of original.attributes) if (FOR_THE_PAGE.test(name)) copy.removeAttribute(name);
  if (original.matches("a")) copy.removeAttribute("href");
  const names = [
    ...INHERITED.filter((name) => original.hasAttribute(name) || style.getPropertyValue(name) !== outer?.getPropertyValue(name)),
    ...Object.keys(UNSET).filter((name) => style.getPropertyValue(name) !== UNSET[name]),
  ];
  if (style.transform !== "none") {
    copy.setAttribute("transform", style.transform);
    names.push("transform-origin", "transform-box");
  }
  for (const name of names) copy.style.setProperty(name, style.getPropertyValue(name));
  const children = [...original.childNodes].map((child) => (child instanceof Element ? styledCopy(child, style) : child.cloneNode()));
  copy.append(...children.filter(Boolean));
  return copy;
}

/** Each line that a text node takes on the screen: its words, the box of the first, and its right end. */
function linesOf(node) {
  const [range, lines] = [document.createRange(), []];
  for (const { 0: word, index } of node.data.matchAll(/[^ \n\t-]+-?|-/g)) {
    range.setStart(node, index);
    range.setEnd(node, index + word.length);
    const [box] = range.getClientRects();
    if (!box) continue;
    if (lines.at(-1)?.box.top !== box.top) lines.push({ box, start: index });
    Object.assign(lines.at(-1), { end: index + word.length, right: box.right });
  }
  return lines.map(({ box, start, end, right }) => ({ box, right, text: node.data.slice(start, end).replace(/[ \n\t]+/g, " ") }));
}

/** The drawings, words and coloured boxes in a part of the page, at their places on the screen, and where they end. */
export function copyAsSvg(part) {
  const copied = { shapes: [], lowest: -Infinity };
  const add = (shape, box) => {
    copied.shapes.push(shape);
    copied.lowest = Math.max(copied.lowest, box.bottom);
  };
  const walk = (node) => {
    const style = getComputedStyle(node);
    if (node.matches(NO_PART_OF_A_PICTURE) || style.display === "none" || style.visibility === "hidden") return;
    const box = node.getBoundingClientRect();
    const { x, y, width, height } = box;
    if (node.matches("svg")) {
      const copy = styledCopy(node);
      for (const [name, value] of Object.entries({ x, y, width, height, overflow: style.overflow })) copy.setAttribute(name, value);
      return add(copy, box);
    }
    const fill = style.backgroundColor;
    if (fill !== "rgba(0, 0, 0, 0)") {
      const rx = Math.min(parseFloat(style.borderRadius), height / 2);
      for (const { x, y, width, height } of node.getClientRects()) add(element("rect", { x, y, width, height, rx, fill, opacity: style.opacity }), box);
    }
    // A legend's ramp is saved as its colours, side by side.
    const ramp = style.backgroundImage.match(/rgba?\([^)]*\)/g) ?? [];
    ramp.forEach((fill, k) => add(element("rect", { x: x + (k * width) / ramp.length, y, width: width / ramp.length, height, fill }), box));
    const font = ["family", "size", "style", "weight", "variant-numeric"].map((name) => `font-${name}:${style.getPropertyValue(`font-${name}`)}`);
    for (const child of node.childNodes) {
      if (child instanceof Element) walk(child);
      for (const { box, right, text } of child instanceof Text ? linesOf(child) : []) {
        const place = { x: box.x, y: box.y + box.height / 2, textLength: right - box.x, "dominant-baseline": "central" };
        add(element("text", { ...place, fill: style.color, style: font.join(";") }, text), box);
      }
    }
  };
  walk(part);
  return copied;
}

async function asDataUrl(address) {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(address)).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return reader.result;
}

/** The rules that embed the fonts of a part of the page. Without one of them, a viewer takes the next font named. */
export async function fontRules(part) {
  const used = [...part.querySelectorAll("*")].map((each) => getComputedStyle(each));
  const sheet = document.querySelector("link[rel=stylesheet]").sheet;
  const isUsed = ({ style: face }) =>
    used.some(({ fontFamily, fontStyle }) => fontFamily.startsWith(face.fontFamily) && fontStyle === (face.fontStyle || "normal"));
  const faces = [...sheet.cssRules].filter((rule) => rule instanceof CSSFontFaceRule && isUsed(rule));
  const embedded = faces.map(async ({ cssText }) => {
    const [, path] = cssText.match(/url\("?([^")]+)/);
    return cssText.replace(path, await asDataUrl(new URL(path, sheet.href)));
  });
  return (await Promise.allSettled(embedded)).map(({ value = "" }) => value).join("\n");
}
