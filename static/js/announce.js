// Tells a screen reader what the widget in hand now shows, once the hand has rested.

const announcer = document.getElementById("announcer");
let timer = 0;

const spoken = (element) => element.textContent.replace(/\s+/g, " ").trim();

document.addEventListener("glovelab:updated", ({ detail: { id, ok, isDraft, inHand } }) => {
  const view = document.getElementById(`${id}-view`);
  if (!ok || !inHand || !view) return;
  clearTimeout(timer);
  if (isDraft) return;
  timer = setTimeout(() => {
    const readouts = [...view.querySelectorAll(".readouts > div")].slice(0, 4);
    const numbers = readouts.map((each) => `${[...each.children].map(spoken).join(" ")}.`);
    const sentence = view.querySelector(".summary, .note, p");
    announcer.textContent = ["Updated.", ...numbers, sentence ? spoken(sentence) : ""].join(" ");
  }, 600);
});
