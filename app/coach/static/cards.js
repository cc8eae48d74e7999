import { call, refreshLiveParts } from "./api.js";

const { api, home } = document.querySelector("main").dataset;
const error = document.querySelector("#error");

document.addEventListener("click", async ({ target }) => {
  const path = target.dataset.post;
  if (!path) return;
  target.disabled = true;
  try {
    await call("POST", api + path, { seen: Number(document.querySelector("#cards").dataset.version) });
    if (path.endsWith("/reopen")) return location.assign(home);
    error.textContent = "";
  } catch (failure) {
    error.textContent = failure.message;
  }
  await refreshLiveParts().catch(() => (target.disabled = false));
});
