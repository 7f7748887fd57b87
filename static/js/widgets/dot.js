// Moves the projection and the angle with the hand, as plotting/angle_drawing.py draws them. The digits follow.

import { placeOf } from "../handles.js";

const ARC_RADIUS = 26;
const PAST_THE_EDGE = 231;

document.addEventListener("glovelab:handle", ({ target }) => {
  const plane = target.closest(".dot-plane");
  if (!plane) return;
  const part = (name) => plane.querySelector(`[data-part="${name}"]`);
  const [x, y] = plane.querySelector("[data-from]").dataset.from.split(" ").map(Number);
  const [a, b] = [...plane.querySelectorAll("[data-handle]")].map(placeOf).map((tip) => ({
    heading: Math.atan2(tip.y - y, tip.x - x),
    length: Math.hypot(tip.x - x, tip.y - y),
  }));
  const along = ({ heading }, length) => `${x + length * Math.cos(heading)} ${y + length * Math.sin(heading)}`;
  const turn = b.heading - a.heading;
  const projection = b.length * Math.cos(turn);
  const arc = `A${ARC_RADIUS} ${ARC_RADIUS} 0 0 ${Number(Math.sin(turn) > 0)} ${along(b, ARC_RADIUS)}`;

  part("between").setAttribute("visibility", a.length && b.length ? "visible" : "hidden");
  part("line").setAttribute("d", `M${along(a, -PAST_THE_EDGE)}L${along(a, PAST_THE_EDGE)}`);
  part("wedge").setAttribute("d", `M${x} ${y}L${along(a, ARC_RADIUS)}${arc}Z`);
  part("drop").setAttribute("d", `M${along(b, b.length)}L${along(a, projection)}`);
  part("projection").setAttribute("d", `M${x} ${y}L${along(a, projection)}`);
  part("projection").classList.toggle("dot-negative", projection < 0);
  part("projection").classList.toggle("dot", projection >= 0);
});
