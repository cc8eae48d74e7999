// The card editor. The form's nesting is the card's: each [data-kind] is a Group, Items, Text or Number.
import { call, count } from "./api.js";

const form = document.querySelector(".editor");
const { api, home } = form.dataset;
const error = document.querySelector("#error");
const parts = (element) => [...element.querySelectorAll(":scope > [data-kind]")];
const control = (element) => element.querySelector("textarea, input, select");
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
  const digits = text.normalize("NFKC").match(/^(\d+)[年日]?$/);
  return element.dataset.kind === "Number" && digits ? Number(digits[1]) : text || null;
}

function card(places = new Map()) {
  const moods = [...form.querySelectorAll("[data-mood] select")].filter((select) => select.value);
  const rated = (select) => [control(select.closest("[data-key]")).value.trim(), Number(select.value)];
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
    const session = await (await call("PUT", api, card())).json();
    changed = false;
    location.assign(!session.paused && document.referrer.includes("/sheet") ? document.referrer : home);
  } catch (failure) {
    error.textContent = failure.message;
  }
});

addEventListener("beforeunload", (event) => changed && event.preventDefault());
refresh();
