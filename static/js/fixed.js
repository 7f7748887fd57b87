// A widget whose settings are fixed has drawings that cannot be dragged or picked from. Pointing at them still works.

const DRAWINGS = ".widget[data-fixed] :is(.result svg:not(.canvas svg), .product-grid)";
const GRIPS = ".result :is([role=slider], [role=button], [role=application])";

export const isFixed = (element) => element.closest(".widget[data-fixed]") !== null;

for (const name of ["pointerdown", "pointerup", "touchstart", "click"]) {
  addEventListener(name, (event) => event.target.closest?.(DRAWINGS) && event.stopPropagation(), { capture: true });
}

export function fix(widget) {
  widget.dataset.fixed = "";
  for (const grip of widget.querySelectorAll(GRIPS)) {
    grip.removeAttribute("tabindex");
    grip.setAttribute("aria-disabled", "true");
  }
}

document.querySelectorAll(".widget[data-fixed]").forEach(fix);
