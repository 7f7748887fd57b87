// A link to the glossary opens its entry in a card beside the word. The glossary is fetched when first wanted.

const GAP = 8;
let glossary = null;
let open = null; // { link, card }

const make = (name, properties) => Object.assign(document.createElement(name), properties);

function load(link) {
  glossary ??= fetch(link.pathname)
    .then((reply) => (reply.ok ? reply.text() : Promise.reject()))
    .then((text) => new DOMParser().parseFromString(text, "text/html"))
    .catch(() => (glossary = null));
  return glossary;
}

function close({ refocus = false } = {}) {
  if (!open) return;
  const { link, card } = open;
  open = null;
  link.removeAttribute("aria-expanded");
  if (refocus) link.focus({ preventScroll: true });
  card.remove();
}

/** Under the word, or above it if only that has room. */
function place({ link, card }) {
  const word = link.getBoundingClientRect();
  const { offsetWidth: width, offsetHeight: height } = card;
  const left = Math.max(GAP, Math.min(word.left - GAP, document.documentElement.clientWidth - width - GAP));
  const above = word.bottom + GAP + height > innerHeight && word.top - GAP - height > 56;
  card.style.left = `${scrollX + left}px`;
  card.style.top = `${scrollY + (above ? word.top - GAP - height : word.bottom + GAP)}px`;
}

async function show(link) {
  const entry = (await load(link))?.getElementById(link.hash.slice(1))?.cloneNode(true);
  if (!entry) return location.assign(link.href);
  close();
  entry.removeAttribute("id");
  // The entry's links may be relative to the glossary.
  for (const each of entry.querySelectorAll("a")) each.href = new URL(each.getAttribute("href"), link.href);
  const card = make("div", { className: "term-card", tabIndex: -1 });
  card.setAttribute("role", "dialog");
  card.setAttribute("aria-label", entry.querySelector("dt").textContent);
  card.appendChild(make("dl", { className: "glossary" })).append(entry);
  // A scene of this very page is reached without a reload, which would lose the reader's settings.
  const shownIn = entry.querySelector(".deeper a");
  const here = shownIn.pathname === location.pathname || (document.body.matches(".tour") && /\/tour(\.html)?$/.test(shownIn.pathname));
  if (here) shownIn.href = shownIn.hash;
  if (here && link.closest(".tour main > section")?.querySelector(shownIn.hash)) shownIn.remove();
  const button = make("button", { type: "button", textContent: "×" });
  button.setAttribute("aria-label", "Close");
  card.append(make("a", { href: link.href, textContent: "Glossary" }), button);
  document.body.append(card);
  link.setAttribute("aria-expanded", "true");
  place((open = { link, card }));
  card.focus({ preventScroll: true });
  card.scrollIntoView({ block: "nearest" });
}

document.addEventListener("click", (event) => {
  const { target } = event;
  if (open?.card.contains(target)) return target.closest("a, button") && setTimeout(close, 0, { refocus: target.matches("button") });
  const link = target.closest("a.term");
  const wasOpen = link && link === open?.link;
  close();
  if (!link || event.metaKey || event.ctrlKey || event.shiftKey) return;
  event.preventDefault();
  if (!wasOpen) show(link);
});

// Safari on a phone sends no click for a tap on plain text.
document.addEventListener("pointerup", ({ target }) => target.closest?.(".term-card, a.term") || close());

// The card is last in the document, so tabbing out of it goes on from its word.
document.addEventListener("keydown", (event) => {
  if (!open) return;
  const [first, last] = [open.card.querySelector("a"), open.card.querySelector("button")];
  const leaves = event.key === "Tab" && (event.shiftKey ? [open.card, first] : [last]).includes(event.target);
  if (!leaves && event.key !== "Escape") return;
  if (!leaves || event.shiftKey) event.preventDefault();
  close({ refocus: true });
});

addEventListener("resize", () => open && place(open));
