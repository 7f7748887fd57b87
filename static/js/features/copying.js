// Buttons that copy a link, or the code that embeds a widget as it now stands.

import { isFixed } from "../fixed.js";

function embedCode(button) {
  const widget = button.closest(".widget");
  const address = new URL(button.parentElement.querySelector("a").href);
  const controls = [...widget.querySelectorAll(".controls .control:not([hidden])")].map((each) => each.dataset.setting);
  // Naming the controls would unfold those that are folded.
  if (!widget.querySelector(".controls .more") && !isFixed(widget)) address.searchParams.set("controls", controls);
  const frame = document.createElement("iframe");
  frame.src = address;
  frame.title = widget.querySelector(".widget-title").textContent;
  frame.width = "100%";
  frame.height = widget.offsetHeight + 60;
  frame.setAttribute("style", "border: 0");
  frame.setAttribute("loading", "lazy");
  return frame.outerHTML;
}

/** Plain http, as in a classroom, has no clipboard API. The older way is to copy a selection. */
function copyBySelecting(text, button) {
  const box = Object.assign(document.createElement("textarea"), { value: text, readOnly: true, className: "unseen" });
  button.after(box);
  box.select();
  const copied = document.execCommand("copy");
  box.remove();
  button.focus();
  return copied;
}

async function copy(text, button) {
  try {
    await navigator.clipboard.writeText(text);
  } catch {
    if (!copyBySelecting(text, button)) return prompt("Copy this:", text);
  }
  const label = (button.dataset.label ??= button.textContent);
  button.textContent = document.getElementById("announcer").textContent = "Copied";
  setTimeout(() => (button.textContent = label), 2000);
}

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-copy], [data-copy-embed]");
  if (button) copy(button.dataset.copy ?? embedCode(button), button);
});
