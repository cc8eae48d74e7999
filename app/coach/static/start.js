import { REMEMBERED } from "./api.js";

// Only a student who has said that the device is their own is offered their record here.
const id = localStorage.getItem(REMEMBERED);
if (id && (await fetch(`/v1/sessions/${id}`)).ok) {
  Object.assign(document.querySelector("#resume"), { href: `/s/${id}`, hidden: false });
  document.querySelector("[name=mode]").textContent = "新しくはじめる";
}
