// Each widget's one menu of exports. Opening it lists the pictures that are on show, and it closes as menus do.

const openMenus = () => document.querySelectorAll("details.export[open]");
const make = (name, properties) => Object.assign(document.createElement(name), properties);
const onShow = (widget, selector) =>
  [...widget.querySelectorAll(selector)].filter((each) => each.offsetWidth && !each.closest("details:not([open])"));

function close(menu) {
  if (menu.contains(document.activeElement)) menu.querySelector("summary").focus({ preventScroll: true });
  menu.open = false;
}

/** A row of the menu. Each choice is its text, its name for a screen reader, and what it does. */
function row(title, choices) {
  const group = make("div", { className: "export-row" });
  group.setAttribute("role", "group");
  group.setAttribute("aria-label", title);
  group.append(make("span", { textContent: title }));
  for (const [text, name, act] of choices) {
    const button = group.appendChild(make("button", { type: "button", textContent: text }));
    button.setAttribute("aria-label", name);
    button.addEventListener("click", () => {
      close(button.closest("details"));
      act();
    });
  }
  return group;
}

const saving = (figure) =>
  ["PNG", "SVG"].map((format) => [
    format,
    `Save the figure as ${format}`,
    async () => (await import("../pictures.js")).save(figure, format.toLowerCase()),
  ]);

function showData(figure) {
  const table = figure.querySelector(".plot-foot details");
  table.open = true;
  table.querySelector("summary").focus();
}

function listPictures(menu) {
  const widget = menu.closest(".widget");
  const drawn = onShow(widget, ".picture-first .result, .result:has(.drawing)").map((result) => row("Picture", saving(result)));
  const plots = onShow(widget, ".plot").map((figure) =>
    row(figure.querySelector("figcaption").textContent, [...saving(figure), ["Data", "Show the figure’s data", () => showData(figure)]]),
  );
  menu.querySelector(".export-pictures").replaceChildren(...drawn, ...plots);
}

document.addEventListener("click", ({ target }) => {
  const chosen = target.closest(".export > summary")?.parentElement;
  if (chosen && !chosen.open) listPictures(chosen);
  for (const menu of openMenus()) if (!menu.contains(target) || target.closest("a")) close(menu);
});

document.addEventListener("keydown", (event) => {
  const [menu] = openMenus();
  if (menu && event.key === "Escape") close(menu);
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (!step || !menu?.contains(event.target)) return;
  event.preventDefault();
  const stops = [...menu.querySelectorAll("summary, a, button")];
  stops.at((stops.indexOf(event.target) + step) % stops.length).focus();
});

// The focus has gone on to another control.
document.addEventListener("focusin", ({ target }) => {
  for (const menu of openMenus()) if (!menu.contains(target)) menu.open = false;
});
