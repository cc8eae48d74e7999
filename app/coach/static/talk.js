// Sent by script, so that a lost connection says that the teacher has not been told.

const form = document.querySelector("main form");

form?.addEventListener("submit", async (event) => {
  event.preventDefault();
  const button = form.querySelector("button");
  button.disabled = true;
  const response = await fetch(form.action, { method: "POST", headers: { "X-Student": document.body.dataset.student } }).catch(() => null);
  if (response?.ok) return location.replace(response.url);
  document.querySelector("#error").textContent = "先生に伝えられませんでした。もう一度押すか、直接声をかけてください。";
  button.disabled = false;
});
