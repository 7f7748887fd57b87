// Offers words of the vocabulary under any word box, as an ARIA combobox. The arrow keys choose, Enter accepts,
// and Escape closes. In a box of several words, the last is completed.

import * as state from "../state.js";

const BOXES = ".controls .control.is-word input";
const VOCABULARY = ["corpus", "text", "split", "min_count", "vectors"];

const list = Object.assign(document.createElement("ul"), { id: "completions" });
list.setAttribute("role", "listbox");
list.setAttribute("aria-label", "Completions");
let box = null; // the one that the list is open under
let keyed = null; // the one that last had a key pressed in it, so that autofill opens nothing
let asking = null;

const chosen = () => list.querySelector('[aria-selected="true"]');
const kept = (value) => value.match(/^.*,\s*/)?.[0] ?? "";

/** The last good result may be of other vectors, so what the address asks for comes first. */
function vocabularyOf(widget) {
  const { values, own } = JSON.parse(widget.querySelector(".result").dataset.state);
  if (!("corpus" in values) || "counts" in values) return new URLSearchParams({ vectors: values.counts ?? "" });
  const given = state.params();
  const valueOf = (name) => given.get(widget.dataset.prefix + name) ?? (own.includes(name) ? values[name] : given.get(name));
  const query = new URLSearchParams(VOCABULARY.map((name) => [name, valueOf(name)]).filter(([, value]) => value != null));
  if (!("vectors" in values)) query.set("vectors", "fit");
  return query;
}

function close() {
  asking?.abort();
  box?.setAttribute("aria-expanded", "false");
  for (const name of ["aria-activedescendant", "aria-controls"]) box?.removeAttribute(name);
  list.remove();
  box = null;
}

function open(input, words) {
  list.replaceChildren(...words.map((word, k) => {
    const option = Object.assign(document.createElement("li"), { id: `completion-${k}`, textContent: word, dir: "auto" });
    option.setAttribute("role", "option");
    return option;
  }));
  box = input;
  input.after(list);
  input.setAttribute("aria-expanded", "true");
  input.setAttribute("aria-controls", list.id);
  input.removeAttribute("aria-activedescendant");
}

async function offer(input) {
  asking?.abort();
  const { signal } = (asking = new AbortController());
  const typed = input.value.slice(kept(input.value).length).trim();
  const query = vocabularyOf(input.closest(".widget"));
  query.set("typed", typed);
  const words = !typed ? [] : await fetch(`${document.documentElement.dataset.root}/completions?${query}`, { signal })
    .then((reply) => (reply.ok ? reply.json() : []))
    .catch(() => []);
  if (signal.aborted) return;
  if (words.some((word) => word !== typed) && input === document.activeElement) open(input, words);
  else close();
}

function move(step) {
  const options = [...list.children];
  const at = options.indexOf(chosen());
  const next = options.at(at < 0 && step < 0 ? -1 : (at + step) % options.length);
  for (const option of options) option.setAttribute("aria-selected", option === next);
  box.setAttribute("aria-activedescendant", next.id);
}

function accept(option) {
  const input = box;
  close();
  keyed = null;
  input.value = kept(input.value) + option.textContent;
  for (const name of ["input", "change"]) input.dispatchEvent(new Event(name, { bubbles: true }));
}

function attach(input) {
  input.setAttribute("role", "combobox");
  input.setAttribute("aria-autocomplete", "list");
  input.setAttribute("aria-expanded", "false");
  input.addEventListener("blur", close);
  input.addEventListener("input", () => {
    if (keyed === input) offer(input);
    else close();
    keyed = null;
  });
  input.addEventListener("keydown", (event) => {
    keyed = input;
    if (event.isComposing) return;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      event.preventDefault();
      if (box) move(event.key === "ArrowDown" ? 1 : -1);
      else offer(input);
    } else if (event.key === "Enter" && box && chosen()) {
      event.preventDefault();
      accept(chosen());
    } else if (event.key === "Enter" || event.key === "Escape") close();
  });
}

const attachAll = () => document.querySelectorAll(`${BOXES}:not([role])`).forEach(attach);
document.addEventListener("glovelab:controls", attachAll);
attachAll();

// The box must keep the focus, or the list would close before the click landed.
list.addEventListener("mousedown", (event) => event.preventDefault());
list.addEventListener("click", ({ target }) => target.matches("li") && accept(target));
