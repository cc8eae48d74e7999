import { call, LAST_SESSION } from "./api.js";

for (const button of document.querySelectorAll("[name=mode]")) {
  button.addEventListener("click", async (event) => {
    event.preventDefault();
    try {
      const { id } = await (await call("POST", "/v1/sessions", { mode: button.value })).json();
      location.assign(`/s/${id}`);
    } catch (error) {
      document.querySelector("#error").textContent = error.message;
    }
  });
}

const last = localStorage.getItem(LAST_SESSION);
if (last && (await fetch(`/v1/sessions/${last}`)).ok) {
  Object.assign(document.querySelector("#resume"), { href: `/s/${last}`, hidden: false });
  document.querySelector("[name=mode]").textContent = "新しくはじめる";
}
