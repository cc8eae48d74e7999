import { call, LAST_SESSION } from "./api.js";

for (const button of document.querySelectorAll("[data-mode]")) {
  button.addEventListener("click", async () => {
    try {
      const { id } = await (await call("POST", "/v1/sessions", { mode: button.dataset.mode })).json();
      location.assign(`/s/${id}`);
    } catch (error) {
      document.querySelector("#error").textContent = error.message;
    }
  });
}

const last = encodeURIComponent(localStorage.getItem(LAST_SESSION) ?? "");
if (last && (await fetch(`/v1/sessions/${last}`)).ok) {
  Object.assign(document.querySelector("#resume"), { href: `/s/${last}`, hidden: false });
  document.querySelector("[data-mode]").textContent = "新しくはじめる";
}
