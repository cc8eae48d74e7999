// Keeps a teacher's page up to date with flags: its notices, its title, and the parts marked data-live.

const EVERY_MS = 3000;
const title = document.title;
const notices = () => document.querySelector("#notices");

async function fetched(path) {
  const response = await fetch(path, { signal: AbortSignal.timeout(5 * EVERY_MS) });
  if (!response.ok) throw new Error(response.statusText);
  return new DOMParser().parseFromString(await response.text(), "text/html");
}

function showInTitle() {
  const count = Number(notices().dataset.count);
  document.title = count ? `【声かけ ${count}】${title}` : title;
}

async function update() {
  const latest = (await fetched("/teacher/notices")).querySelector("#notices");
  const source = document.querySelector("[data-source]")?.dataset.source;
  if (source && latest.dataset.flags !== notices().dataset.flags) {
    for (const part of (await fetched(source)).querySelectorAll("[data-live]")) document.getElementById(part.id)?.replaceWith(part);
  }
  // The element itself stays, so that a screen reader announces what changes in it.
  if (latest.innerHTML !== notices().innerHTML) notices().replaceChildren(...latest.childNodes);
  Object.assign(notices().dataset, latest.dataset);
  showInTitle();
}

async function watch() {
  document.querySelector("#out-of-touch").hidden = await update().then(() => true, () => false);
  setTimeout(watch, EVERY_MS);
}

showInTitle();
setTimeout(watch, EVERY_MS);
