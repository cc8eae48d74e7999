// What any page may need: printing, a question before something final, and leaving nothing behind.

document.addEventListener("click", ({ target }) => target.matches("[data-print]") && print());

document.addEventListener("submit", (event) => {
  const { confirm: question, signout } = event.target.dataset;
  if (question && !confirm(question)) event.preventDefault();
  else if (signout !== undefined) for (const storage of [sessionStorage, localStorage]) storage.clear();
});

// After signing out, Back must ask the server again.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

const code = document.querySelector("#code");
if (code) {
  sessionStorage.clear(); // The last student's unsent draft, if they did not sign out.
  const takeFromSlip = () => {
    code.value = location.hash.slice(1) || code.value;
    history.replaceState(null, "", location.pathname);
  };
  addEventListener("hashchange", takeFromSlip);
  takeFromSlip();
}
