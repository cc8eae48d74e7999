// What the buttons in a form do: adding, moving and removing items, and taking a chip, a date or another wording.
import { addItem, own, parts, read, write } from "./fields.js";

const DAY = 24 * 60 * 60 * 1000;
const firstBox = (element) => element.querySelector("textarea, select, input");
const blankItem = (list) => parts(list).find((item) => read(item) === null) ?? addItem(list);

// Says whether the card has changed. `originals` keeps what the student wrote, by the wording that replaced it.
export function press(button, originals) {
  const field = button.closest("[data-kind]");
  const { act, offer } = button.dataset;
  if (act === "add") add(field);
  else if (act === "remove") return remove(field);
  else if (act) move(field, act, button);
  else if (offer) reword(field, offer, originals);
  else if (field.dataset.control === "list") toggle(field, button.textContent);
  else reword(field, button.textContent, originals);
  return true;
}

function add(list) {
  const item = addItem(list);
  write(item, null);
  firstBox(item).focus();
}

function remove(item) {
  const list = item.parentElement;
  const isEntry = item.dataset.kind === "Group";
  if (isEntry && read(item) !== null && !confirm(`「${firstBox(item).value}」を消しますか？`)) return false;
  item.remove();
  if (parts(list).length < list.dataset.least) write(addItem(list), null);
  list.tabIndex = -1;
  list.focus({ preventScroll: true });
  return true;
}

function move(item, direction, button) {
  const items = parts(item.parentElement);
  if (direction === "up") items[items.indexOf(item) - 1].before(item);
  else items[items.indexOf(item) + 1].after(item);
  // At the end of the list, the button that was pressed is gone.
  requestAnimationFrame(() => (button.hidden ? item.querySelector("[data-act]:not([hidden])") : button).focus());
}

function toggle(list, word) {
  const holder = parts(list).find((item) => read(item) === word);
  if (holder) remove(holder);
  else write(blankItem(list), word);
}

// Pressed again, a chip gives back what it replaced.
function reword(field, wording, originals) {
  const written = read(field);
  if (written === wording) return write(field, originals[wording] ?? null);
  const isAChip = [...field.querySelectorAll(".chip")].some((chip) => chip.textContent === written);
  const original = isAChip ? originals[written] : written;
  if (original) originals[wording] = original;
  write(field, wording);
}

// Follows up a control that the student has finished with.
export function settle(control) {
  const field = control.closest("[data-kind]");
  if (control.type === "date" && control.value) {
    const days = (Date.parse(control.value) - Date.parse(control.dataset.today)) / DAY;
    write(field, days > 0 ? days : null);
    control.setCustomValidity(days > 0 ? "" : "明日より先の日付を選んでください。");
    control.reportValidity();
  } else if (control.matches("[data-role=days] > select")) {
    own(field, ".or-date > input").value = "";
  } else if (control.matches("[data-words=yes] > .item > textarea")) {
    spread(field);
  }
}

// 挑戦、信頼、成長 in one box is three words.
function spread(item) {
  const list = item.parentElement;
  const [first, ...others] = (read(item) ?? "").split(/[、,，・\s]+/).filter(Boolean);
  if (!others.length || read(list).length + others.length > list.dataset.most) return;
  write(item, first);
  for (const word of others) write(blankItem(list), word);
}
