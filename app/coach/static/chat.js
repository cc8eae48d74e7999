// The server renders the page. This script sends the student's actions, then swaps in the parts marked data-live.
import { call, count, LAST_SESSION } from "./api.js";

const $ = (selector) => document.querySelector(selector);
const { session } = $("main").dataset;
const api = `/v1/sessions/${session}`;
const [DRAFT, SENT] = [`ayumi.draft.${session}`, `ayumi.sent.${session}`];
const box = $("textarea");
const PATIENCE_SECONDS = 5;
const ARRIVED = "さきほどの答えは届いていました。付け足しは、まだ送っていません。いまの質問を読んでから、送る内容を確かめてください。";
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

function showLatest(isNew = true) {
  // A reply is all that follows the student's last answer: what the coach says, any card, and the question.
  const parts = [...$("#log").querySelectorAll(":scope > :is(.bubble, .read-back):not(.from-teacher, .pending)")];
  const start = parts.findLastIndex((part, place) => place < parts.length - 1 && part.matches(".bubble:not(.say)"));
  const reply = parts.slice(start + 1);
  $("#log").scrollTop = ($("#done .flag") && !isNew ? $("#done .flag") : reply[0]).offsetTop - 16;
  $("#announce").textContent = isNew ? reply.map((part) => (part.querySelector("h2") ?? part).textContent).join(" ") : "確認しました。";
  // Keep in view the row that is being filled in.
  const blank = $("#cards .card:first-child .blank");
  const below = blank ? blank.getBoundingClientRect().bottom - $("#cards").getBoundingClientRect().bottom + 8 : 0;
  $("#cards").scrollTop += Math.max(below, 0);
}

async function refresh(isNew) {
  const page = new DOMParser().parseFromString(await (await call("GET", location.pathname)).text(), "text/html");
  for (const part of page.querySelectorAll("[data-live]")) document.getElementById(part.id).replaceWith(part);
  showLatest(isNew);
}

// What the student is looking at. The server refuses an action on a question or a card that has changed since.
const seen = () => Number($("#log").dataset.version);

async function act(request, isNew) {
  if (busy) return;
  setBusy(true);
  $("#error").textContent = "";
  try {
    await request();
    await refresh(isNew);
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
  for (const button of document.querySelectorAll("button:not(#stop)")) button.disabled = value;
}

// An answer keeps its key until the reply is on screen, so that sending it again cannot store it twice.
function keyFor(content) {
  const sent = JSON.parse(sessionStorage.getItem(SENT));
  const key = sent?.content === content ? sent.key : crypto.getRandomValues(new Uint32Array(4)).join("-");
  sessionStorage.setItem(SENT, JSON.stringify({ content, key }));
  return key;
}

// Shows that a slow model is still working, and lets the student stop waiting for it.
async function patiently(request) {
  const stopping = new AbortController();
  const started = Date.now();
  const clock = setInterval(() => {
    const seconds = Math.round((Date.now() - started) / 1000);
    if (seconds < PATIENCE_SECONDS) return;
    $(".thinking").textContent = `考えています…（${seconds}秒）`;
    $("#waiting span").textContent ||= "時間がかかっています。答えは消えません。";
  }, 1000);
  $("#waiting span").textContent = "";
  $("#waiting").hidden = !$("main").dataset.asksModel;
  $("#stop").onclick = () => stopping.abort();
  try {
    await request(stopping.signal);
  } finally {
    clearInterval(clock);
    $("#waiting").hidden = true;
  }
}

async function send(content) {
  if (!content.trim() || busy) return;
  const unanswered = JSON.parse(sessionStorage.getItem(SENT))?.content;
  await act(async () => {
    bubble("user", content);
    bubble("assistant thinking", "考えています…");
    const headers = { "Idempotency-Key": keyFor(content) };
    await patiently((signal) => call("POST", `${api}/turns`, { content, seen: seen() }, { headers, signal }));
  });
  const hasArrived = unanswered && [...document.querySelectorAll(".user")].at(-1)?.textContent === unanswered.trim();
  if ($("#error").textContent && hasArrived) $("#error").textContent = ARRIVED;
  if ($("#error").textContent) return write(box.value || content);
  sessionStorage.removeItem(SENT);
  if (box.value === content) write("");
}

function post(path) {
  act(() => call("POST", api + path, { seen: seen() }), !path.endsWith("/confirm"));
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
  else if (target.dataset.post) post(target.dataset.post);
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

if (matchMedia("(max-width: 859px)").matches) $("aside details").open = false;
if (session !== "me") localStorage.setItem(LAST_SESSION, session);
write(box.value || (sessionStorage.getItem(DRAFT) ?? ""));
showLatest();
