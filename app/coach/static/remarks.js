// What a form says beside its fields: whose each value is, and what the rubric makes of it.
import { own } from "./fields.js";

const SUGGESTED = "あなたの言葉ではありません。違っていたら直してください。";

function tag(name, properties) {
  return Object.assign(document.createElement(name), properties);
}

// Only a value that is still as it was saved has the standing that it was saved with.
export function showOrigins(form, places, isAsSaved, values) {
  for (const origin of form.querySelectorAll(".origin")) origin.hidden = true;
  for (const [path, { mark, quote }] of Object.entries(values)) {
    const origin = places.has(path) && own(places.get(path), ".origin");
    if (!origin || !(mark || quote) || !isAsSaved(path)) continue;
    const isSuggested = mark && mark !== "未確認";
    origin.className = `origin ${isSuggested ? "suggested" : "unconfirmed"}`;
    origin.replaceChildren(mark ? tag("small", { textContent: mark }) : "", " ", isSuggested ? SUGGESTED : "");
    if (quote) origin.append("もとの言葉：", tag("q", { textContent: quote }));
    origin.hidden = false;
  }
}

// Returns the fields that have a remark.
export function showRemarks(form, places, remarks) {
  const byField = new Map(remarks.map((remark) => [places.get(remark.path), remark]));
  const remarked = [];
  for (const hint of form.querySelectorAll(".hint")) {
    const field = hint.parentElement;
    const { message = "", severity = "", offer, canKeep } = byField.get(field) ?? {};
    if (message) remarked.push(field);
    own(field, ":is(textarea, select)")?.setAttribute("aria-invalid", severity === "hard");
    if (hint.dataset.shown === message + offer) continue; // A screen reader would say it again.
    hint.dataset.shown = message + offer;
    hint.className = `hint ${severity}`;
    hint.textContent = message;
    if (offer) hint.append(tag("button", { type: "button", textContent: `「${offer}」にする` }));
    if (offer) hint.lastChild.dataset.offer = offer;
    if (canKeep) hint.append(tag("button", { type: "button", textContent: "答えとしてシートに残す" }));
    if (canKeep) hint.lastChild.dataset.keep = "";
  }
  return remarked;
}
