// The card editor. The form's nesting is the card's: each [data-kind] is a Group, Items, Text or Number.
import { call, count } from "./api.js";

const form = document.querySelector(".editor");
const { api, home } = form.dataset;
const error = document.querySelector("#error");
const parts = (element) => [...element.querySelectorAll(":scope > [data-kind]")];
const control = (element) => element.querySelector("textarea, input, select");
const ERAS = { 令和: 2018, R: 2018, 平成: 1988, H: 1988 };
const DAYS = { "日?": 1, 週: 7, "[かカヶケ]月": 30, 年: 365 };
let changed = false;
let checks = 0;

// Returns the value of a part, and notes in `places` which element each path came from.
function read(element, path, places) {
  places.set(path.join("."), element);
  if (element.dataset.kind === "Group") {
    const fields = parts(element).map((part) => [part.dataset.name, read(part, [...path, part.dataset.name], places)]);
    return element.dataset.key && fields.every(([, value]) => value === null) ? null : Object.fromEntries(fields);
  }
  if (element.dataset.kind === "Items") {
    const items = [];
    for (const part of parts(element)) {
      if (read(part, [], new Map()) !== null) items.push(read(part, [...path, items.length], places));
    }
    return items.length || element.querySelector("[data-none]:checked") ? items : null;
  }
  const text = control(element).value.trim();
  return element.dataset.kind === "Number" && text ? number(text, element.dataset.role) : text || null;
}

// Text that is no number is sent as it is, for the server to say what is wrong.
function number(text, role) {
  const [, era, digits, unit] = text.normalize("NFKC").match(/^(令和|平成|R|H)?(\d+)\s*(.*)$/) ?? [];
  if (digits && !unit && !era) return Number(digits);
  if (role === "year" && digits && /^(年.*)?$/.test(unit)) return Number(digits) + (ERAS[era] ?? 0);
  const days = Object.entries(DAYS).find(([pattern]) => new RegExp(`^(${pattern})間?後?$`).test(unit));
  return role === "days" && digits && days ? digits * days[1] : text;
}

function card(places = new Map()) {
  const moods = [...form.querySelectorAll("[data-mood] select")].filter((select) => select.value);
  const rated = (select) => {
    const entry = read(select.closest("[data-key]"), [], new Map()) ?? {};
    const names = select.closest("[data-mood]").dataset.mood.split(" ");
    return [names.map((name) => entry[name] ?? "").join(" "), Number(select.value)];
  };
  return { chat: read(parts(form)[0], [], places), moods: Object.fromEntries(moods.map(rated)) };
}

async function showHints() {
  const [places, mine] = [new Map(), ++checks];
  const { hints } = await (await call("POST", `${api}/check`, card(places))).json();
  if (mine !== checks) return;
  for (const hint of form.querySelectorAll(".hint")) hint.textContent = "";
  for (const { path, message, severity } of hints) {
    const hint = places.get(path)?.querySelector(":scope > .hint");
    if (hint) Object.assign(hint, { textContent: message, className: `hint ${severity}` });
  }
}

function refresh() {
  for (const box of form.querySelectorAll("textarea")) {
    const [length, { limit }] = [count(box.value.trim()), box.parentElement.dataset];
    box.nextElementSibling.textContent = limit ? `${length} / ${limit}字` : `${length}字`;
    box.nextElementSibling.classList.toggle("over", Boolean(limit) && length > limit);
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
  }
  for (const button of form.querySelectorAll("[data-add]")) {
    button.hidden = parts(button.parentElement).length >= button.parentElement.dataset.most;
  }
  clearTimeout(refresh.timer);
  refresh.timer = setTimeout(() => showHints().catch(() => {}), 300);
}

form.addEventListener("input", ({ target }) => {
  changed = true;
  const field = target.closest(".proposed");
  field?.classList.remove("proposed");
  field?.querySelector(".origin").remove();
  refresh();
});

form.addEventListener("click", ({ target }) => {
  if (target.matches("[data-add]")) {
    const template = target.previousElementSibling;
    template.before(template.content.cloneNode(true));
    control(template.previousElementSibling).focus();
  } else if (target.matches("[data-remove]")) {
    const list = target.closest("[data-kind=Items]");
    target.parentElement.remove();
    changed = true;
    Object.assign(list.querySelector(":scope > [data-add]"), { hidden: false }).focus();
  } else return;
  refresh();
});

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  try {
    const nameless = [...form.querySelectorAll("[data-key]")].find((entry) => read(entry, [], new Map())?.[entry.dataset.key] === null);
    if (nameless) throw new Error(`「${control(nameless).ariaLabel}」が空の項目があります。書くか、その項目を消してください。`);
    const denied = [...form.querySelectorAll("[data-none]:checked")].map((box) => box.closest("[data-kind=Items]"));
    const label = denied.find((list) => read(list, [], new Map()).length)?.ariaLabel;
    if (label) throw new Error(`${label}を消すか、「いまは${label}がない」のチェックを外してください。`);
    const { chat, moods } = card();
    // Saving what has not changed would restart the step's questions. It only serves to confirm a stale card.
    const session = changed || form.dataset.stale ? await (await call("PUT", api, { chat, moods })).json() : null;
    error.classList.toggle("paused", changed && session.paused);
    if (changed && session.paused) throw new Error(`${session.question}\n\n入力した内容は、この画面に残っています。`);
    changed = false;
    location.assign(document.referrer.includes("/sheet") ? document.referrer : home);
  } catch (failure) {
    error.textContent = failure.message;
  }
});

addEventListener("beforeunload", (event) => changed && event.preventDefault());
refresh();
