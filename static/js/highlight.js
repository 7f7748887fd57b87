// Pointing at a thing lights it in every panel of its widget, and in the prose of its scene.
// `data-key` lists what an element stands for. `data-lights` lists what it lights, if that is not the same.

const SOURCES = "[data-key], [data-lights]";
let pointed = null;

function light(source) {
  for (const each of document.querySelectorAll(".lit")) each.classList.remove("lit");
  pointed = source;
  const scope = source?.closest(".scene") ?? source?.closest(".widget");
  if (!scope) return;
  const keys = (source.dataset.lights ?? source.dataset.key).split(" ");
  const selector = keys.map((key) => `[data-key~="${CSS.escape(key)}"]`).join();
  for (const each of scope.querySelectorAll(selector)) each.classList.add("lit");
}

for (const name of ["pointerover", "focusin"]) {
  document.addEventListener(name, ({ target }) => {
    const source = target.closest?.(SOURCES) ?? null;
    if (source !== pointed) light(source);
  });
}
document.addEventListener("glovelab:updated", () => pointed && light(pointed.matches(SOURCES) ? pointed : null));
