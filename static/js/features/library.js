// Sends the library's forms without leaving the page, so that a refusal loses nothing and an upload shows progress.

import * as state from "../state.js";

const sending = new Map();

function tell(form, { status = "", problem = "" }) {
  const line = form.querySelector("[role=status]");
  if (line && line.textContent !== status) line.textContent = status;
  form.querySelector(".problem").textContent = problem;
}

function setBusy(form, request) {
  if (request) sending.set(form, request);
  else sending.delete(form);
  form.querySelector(".actions > button").setAttribute("aria-disabled", String(Boolean(request)));
  const bar = form.querySelector(".sending");
  if (bar) bar.hidden = !request;
}

function go(address) {
  const next = new URL(address, location.href);
  const samePage = next.pathname === location.pathname && next.search === location.search;
  if (!samePage) return location.assign(next);
  // Only the anchor differs, and a browser would merely scroll.
  history.scrollRestoration = "manual";
  history.replaceState(null, "", next);
  location.reload();
}

function finish(form, request) {
  const reply = request.response;
  if (request.status === 200 && reply?.location) return go(reply.location);
  if (["encoding", "column"].includes(reply?.setting)) form.querySelector("details.options")?.setAttribute("open", "");
  tell(form, { problem: reply?.detail ?? `The server refused this (status ${request.status}).` });
}

function follow(form, upload) {
  const bar = form.querySelector("progress");
  const cancel = form.querySelector("[data-cancel]");
  [bar.value, cancel.hidden] = [0, false];
  upload.addEventListener("progress", ({ loaded, total }) => (bar.value = total ? loaded / total : 0));
  upload.addEventListener("load", () => {
    bar.removeAttribute("value");
    cancel.hidden = true;
    tell(form, { status: "Sent. The server is reading it." });
  });
}

function send(form, button) {
  const fields = new FormData(form);
  if (button?.name) fields.append(button.name, button.value);
  const files = fields.getAll("files");
  if (files.reduce((size, file) => size + file.size, 0) > Number(form.dataset.most)) {
    return tell(form, { problem: form.dataset.tooBig });
  }
  const address = new URL(form.action);
  address.search = state.params();

  // fetch() cannot report an upload's progress.
  const request = new XMLHttpRequest();
  request.open("POST", address);
  request.setRequestHeader("Accept", "application/json");
  request.responseType = "json";
  request.addEventListener("load", () => finish(form, request));
  request.addEventListener("abort", () => tell(form, { status: "Cancelled." }));
  request.addEventListener("error", () => {
    tell(form, { problem: "This could not be sent: the server is not answering. Nothing here is lost, so try again." });
  });
  request.addEventListener("loadend", () => setBusy(form, null));
  if (files.length) follow(form, request.upload);
  setBusy(form, request);
  tell(form, { status: files.length ? "Sending." : (form.dataset.waiting ?? "Reading it.") });
  request.send(files.length ? fields : new URLSearchParams(fields));
}

function addTopic(form) {
  const topics = form.querySelector(".topics");
  const topic = topics.lastElementChild.cloneNode(true);
  for (const box of topic.querySelectorAll("input, textarea")) box.value = "";
  for (const ordinal of topic.querySelectorAll(".ordinal")) ordinal.textContent = topics.children.length + 1;
  topics.append(topic);
  topic.querySelector("input").focus();
}

document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches(".library-form")) return;
  event.preventDefault();
  if (event.submitter?.name === "more") addTopic(form);
  else if (!sending.has(form)) send(form, event.submitter);
});

document.addEventListener("click", ({ target }) => {
  if (target.matches("[data-cancel]")) sending.get(target.form)?.abort();
});

// A file dropped beside a form would replace the page, and with it whatever was typed.
for (const kind of ["dragover", "dragleave", "drop"]) {
  document.addEventListener(kind, (event) => {
    if (!event.dataTransfer.types.includes("Files") || !document.querySelector(".library-form")) return;
    event.preventDefault();
    const form = event.target.closest?.(".library-form.upload");
    event.dataTransfer.dropEffect = form ? "copy" : "none";
    form?.classList.toggle("under-file", kind === "dragover");
    if (!form || kind !== "drop" || sending.has(form)) return;
    form.elements.files.files = event.dataTransfer.files;
    form.requestSubmit();
  });
}
