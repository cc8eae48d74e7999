// Moving a card into a form's controls and out again. The form's nesting is the card's.
import { count } from "./api.js";

export const parts = (element) => [...element.querySelectorAll(":scope > [data-kind]")];
export const own = (element, selector) => element.querySelector(`:scope > ${selector}`);
const picks = (element) => [...element.querySelectorAll("input")];
let lastId = 0;

function typed(element, text) {
  const digits = text.normalize("NFKC");
  return element.dataset.kind === "Number" && /^-?\d+$/.test(digits) ? Number(digits) : text || null;
}

// The value of a part. `places` is told which element each path came from.
export function read(element, places = new Map(), path = []) {
  const { kind, control } = element.dataset;
  places.set(path.join("."), element);
  if (kind === "Group") {
    const fields = parts(element).map((part) => [part.dataset.name, read(part, places, [...path, part.dataset.name])]);
    const isBlankEntry = element.matches(".item") && fields.every(([, value]) => value === null);
    return isBlankEntry ? null : Object.fromEntries(fields);
  }
  if (control === "list") {
    const items = parts(element).filter((part) => read(part) !== null).map((part, index) => read(part, places, [...path, index]));
    return items.length || own(element, ".check > [data-none]:checked") ? items : null;
  }
  if (control !== "picks") return typed(element, own(element, ":is(textarea, select)").value.trim());
  const values = picks(element).filter((input) => input.checked).map((input) => input.value);
  if (kind !== "Items") return typed(element, values[0] ?? "");
  values.forEach((_, index) => places.set([...path, index].join("."), element));
  return values.length ? values : null;
}

// `names` spells the values that a control does not offer by itself, such as a skill that a model named.
export function write(element, value, names = new Map()) {
  const { kind, control, unit } = element.dataset;
  if (kind === "Group") {
    for (const part of parts(element)) write(part, value?.[part.dataset.name] ?? null, names);
  } else if (control === "list") {
    for (const part of parts(element)) part.remove();
    const length = Math.max(value?.length ?? 0, element.dataset.least);
    for (let index = 0; index < length; index++) write(addItem(element), value?.[index] ?? null, names);
    const none = own(element, ".check > [data-none]");
    if (none) none.checked = value?.length === 0;
  } else if (control === "picks") {
    const values = [value ?? []].flat().map(String);
    for (const other of values.filter((each) => !picks(element).some((input) => input.value === each))) {
      const chip = element.querySelector(".chip").cloneNode(true);
      chip.firstChild.value = other;
      chip.lastChild.textContent = names.get(other) ?? other;
      own(element, ".chips").append(chip);
    }
    for (const input of picks(element)) input.checked = values.includes(input.value);
  } else {
    const box = own(element, ":is(textarea, select)");
    const isUnlisted = control === "menu" && value !== null && ![...box.options].some((option) => option.value === String(value));
    if (isUnlisted) box.add(new Option(`${value}${unit}`, value));
    box.value = value ?? "";
  }
}

export function addItem(list) {
  const template = own(list, "template");
  template.before(template.content.cloneNode(true));
  connect(template.previousElementSibling);
  return template.previousElementSibling;
}

// Ties each control to its label, its guidance and its remarks. Items are cloned, so the template cannot.
export function connect(root) {
  for (const element of [root, ...root.querySelectorAll("[data-control]")]) {
    const id = `field-${++lastId}`;
    const notes = [...element.querySelectorAll(":scope > :is(.guide, .count, .origin, .hint)")];
    notes.forEach((note, index) => (note.id = `${id}-${index}`));
    const box = own(element, ":is(textarea, select)");
    (box ?? element).setAttribute("aria-describedby", notes.map((note) => note.id).join(" "));
    if (box) box.id = id;
    own(element, "label.label")?.setAttribute("for", id);
    if (element.dataset.control === "picks") for (const input of picks(element)) input.name = id;
  }
}

// Brings up to date all that follows from the values: counters, numbering, and what can be chosen.
export function dress(form) {
  for (const box of form.querySelectorAll("textarea")) {
    const { limit } = box.parentElement.dataset;
    const length = count(box.value.trim());
    const counter = own(box.parentElement, ".count");
    if (counter) counter.textContent = limit ? `${length} / ${limit}字` : "";
    counter?.classList.toggle("over", Boolean(limit) && length > limit);
    box.style.height = "auto";
    box.style.height = `${box.scrollHeight + 2}px`;
  }
  for (const list of form.querySelectorAll("[data-control=list]")) dressList(list);
  for (const group of form.querySelectorAll("[data-control=picks][data-kind=Items]")) {
    const isFull = (read(group)?.length ?? 0) >= group.dataset.most;
    for (const input of picks(group)) input.disabled = isFull && !input.checked;
  }
  for (const chip of form.querySelectorAll("button.chip")) {
    const field = chip.closest("[data-kind]");
    const values = [read(field) ?? []].flat();
    chip.ariaPressed = values.includes(chip.textContent);
    chip.disabled = values.length >= field.dataset.most && !values.includes(chip.textContent);
  }
  for (const option of form.querySelectorAll("[data-role=year] option:not([value=''])")) option.text = yearName(option.value, form);
}

function dressList(list) {
  const items = parts(list);
  const none = own(list, ".check > [data-none]");
  if (none) none.parentElement.hidden = items.some((item) => read(item) !== null);
  if (none?.parentElement.hidden) none.checked = false;
  own(list, ".add").hidden = items.length >= list.dataset.most || Boolean(none?.checked);
  items.forEach((item, index) => {
    const named = item.querySelector("[data-label]");
    const name = `${named.dataset.label} ${index + 1}`;
    if (named.matches("b")) item.ariaLabel = named.textContent = name;
    else named.ariaLabel = name;
    item.hidden = Boolean(none?.checked);
    item.querySelector("[data-act=up]").hidden = index === 0;
    item.querySelector("[data-act=down]").hidden = index === items.length - 1;
  });
}

// With the grade that the student was in from that April.
function yearName(year, form) {
  const grade = form.querySelector("#grade");
  const place = grade?.value ? grade.selectedIndex - (grade.dataset.schoolYear - year) : 0;
  return place > 0 && place < grade.length ? `${year}年（4月から${grade.options[place].text}）` : `${year}年`;
}
