// The server renders the page. This script sends the student's actions, then swaps in the parts marked data-live.
import { call, count, LAST_SESSION } from "./api.js";

const $ = (selector) => document.querySelector(selector);
const { session } = $("main").dataset;
const api = `/v1/sessions/${session}`;
const [DRAFT, SENT] = [`ayumi.draft.${session}`, `ayumi.sent.${session}`];
const box = $("textarea");
let busy = false;

function write(text) {
  if (box.value !== text) box.value = text;
  sessionStorage.setItem(DRAFT, text);
  box.style.height = "auto";
  box.style.height = `${box.scrollHeight + 2}px`;
  $("#count").textContent = text ? `${count(text)}字` : "";
}

function bubble(kind, text) {
  const element = Object.assign(document.createElement("p"), { className: `bubble pending ${kind}`, textContent: text });
  $(".choices").before(element);
  $("#log").scrollTop = $("#log").scrollHeight;
}

function showLatest() {
  const latest = [...document.querySelectorAll(".bubble")].at(-1);
  $("#log").scrollTop = latest.offsetTop - 16;
  $("#announce").textContent = latest.textContent;
  // Keep in view the row that is being filled in.
  const blank = $("#cards .card:first-child .blank");
  const below = blank ? blank.getBoundingClientRect().bottom - $("#cards").getBoundingClientRect().bottom + 8 : 0;
  $("#cards").scrollTop += Math.max(below, 0);
}

async function refresh() {
  const page = new DOMParser().parseFromString(await (await call("GET", location.pathname)).text(), "text/html");
  for (const part of page.querySelectorAll("[data-live]")) document.getElementById(part.id).replaceWith(part);
  showLatest();
}

async function act(request) {
  if (busy) return;
  setBusy(true);
  $("#error").textContent = "";
  try {
    await request();
    await refresh();
  } catch (error) {
    $("#error").textContent = error.message;
    if (error.kind === "conflict") await refresh().catch(() => {});
  } finally {
    for (const element of document.querySelectorAll(".pending")) element.remove();
    setBusy(false);
  }
}

function setBusy(value) {
  busy = box.readOnly = value;
  for (const button of document.querySelectorAll("button")) button.disabled = value;
}

// An answer keeps its key until the reply is on screen, so that sending it again cannot store it twice.
function keyFor(content) {
  const sent = JSON.parse(sessionStorage.getItem(SENT));
  const key = sent?.content === content ? sent.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(SENT, JSON.stringify({ content, key }));
  return key;
}

async function send(content) {
  if (!content.trim() || busy) return;
  await act(async () => {
    bubble("user", content);
    bubble("assistant thinking", "考えています…");
    await call("POST", `${api}/turns`, { content }, { "Idempotency-Key": keyFor(content) });
  });
  if ($("#error").textContent) return;
  sessionStorage.removeItem(SENT);
  if (box.value === content) write("");
}

async function erase() {
  if (!confirm("答えもシートも、すべて削除します。元には戻せません。よろしいですか？")) return;
  try {
    await call("DELETE", api);
    sessionStorage.clear();
    localStorage.removeItem(LAST_SESSION);
    location.replace("/");
  } catch (error) {
    $("#error").textContent = error.message;
  }
}

document.addEventListener("click", ({ target }) => {
  if (target.id === "delete") erase();
  else if (target.dataset.post) act(() => call("POST", api + target.dataset.post));
  else if (target.matches("[data-multiple=true] .choice")) write([box.value, target.textContent].filter(Boolean).join("\n"));
  else if (target.matches(".choice")) send(target.textContent);
});

$("main form").addEventListener("submit", (event) => {
  event.preventDefault();
  send(box.value);
});

box.addEventListener("input", () => write(box.value));
box.addEventListener("keydown", (event) => {
  // Safari ends the composition before the Enter that confirms it, and marks that Enter with code 229.
  if (event.key !== "Enter" || event.shiftKey || event.isComposing || event.keyCode === 229) return;
  event.preventDefault();
  send(box.value);
});

if (session !== "me") localStorage.setItem(LAST_SESSION, session);
write(box.value || (sessionStorage.getItem(DRAFT) ?? ""));
showLatest();
