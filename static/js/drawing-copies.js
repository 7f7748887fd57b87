// Copies SVG drawings so that they look the same away from the page: their styles and their fonts go with them.

const INHERITED = `color fill fill-opacity fill-rule stroke stroke-width stroke-opacity stroke-dasharray stroke-dashoffset
  stroke-linecap stroke-linejoin paint-order marker-start marker-end font-family font-size font-style font-weight
  font-variant-numeric letter-spacing text-anchor dominant-baseline visibility image-rendering shape-rendering`.split(/\s+/);
const UNSET = {
  opacity: "1", "clip-path": "none", "mask-image": "none", filter: "none", "mix-blend-mode": "normal", "vector-effect": "none",
  "text-decoration-line": "none", "stop-color": "rgb(0, 0, 0)", "stop-opacity": "1", "flood-color": "rgb(0, 0, 0)",
}; // prettier-ignore
const FOR_THE_PAGE = /^(class|style|role|tabindex|data-.*|aria-.*)$/;

/** A copy of an element, with each style that it would not inherit from `outer`. Null if it is not displayed. */
export function styledCopy(original, outer = null) {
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

async function asDataUrl(address) {
  const reader = new FileReader();
  reader.readAsDataURL(await (await fetch(address)).blob());
  await new Promise((resolve) => reader.addEventListener("loadend", resolve));
  return reader.result;
}

/** The rules that embed the fonts of these elements. Without one of them, a viewer takes the next font named. */
export async function fontRules(elements) {
  const used = elements.map((each) => getComputedStyle(each));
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
