// Bringing together two versions of a card that both began as `base`.

const isGroup = (value) => value !== null && typeof value === "object" && !Array.isArray(value);

// The same text for two cards that differ only in what is empty, or in the order of their fields.
function essence(value) {
  if (Array.isArray(value)) return value.length ? `[${value.map(essence)}]` : "";
  if (!isGroup(value)) return value === null || value === undefined ? "" : JSON.stringify(value);
  const fields = Object.keys(value).sort().filter((name) => essence(value[name]));
  return fields.map((name) => `${name}:(${essence(value[name])})`).join();
}

export const same = (one, other) => essence(one) === essence(other);

// Each side's changes are kept. Where both changed one text, mine stays, and theirs is added to `displaced`.
export function merged(base, mine, theirs, displaced) {
  if (same(mine, base) || same(mine, theirs)) return theirs;
  if (same(theirs, base)) return mine;
  if (isGroup(mine) && isGroup(theirs)) {
    const names = Object.keys({ ...theirs, ...mine });
    return Object.fromEntries(names.map((name) => [name, merged(base?.[name], mine[name], theirs[name], displaced)]));
  }
  if (Array.isArray(mine) || Array.isArray(theirs)) return mergedList(base ?? [], mine ?? [], theirs ?? [], displaced);
  if (typeof theirs === "string") displaced.push(theirs);
  return mine ?? theirs;
}

// An item that one side removed stays removed, unless the other side changed it.
function mergedList(base, mine, theirs, displaced) {
  const [myOrigins, theirOrigins] = [origins(base, mine), origins(base, theirs)];
  const items = mine.flatMap((item, index) => {
    const origin = myOrigins[index];
    if (origin === undefined) return [item];
    if (theirOrigins.includes(origin)) return [merged(base[origin], item, theirs[theirOrigins.indexOf(origin)], displaced)];
    return same(item, base[origin]) ? [] : [item];
  });
  const isOnlyTheirs = (item, origin) => origin === undefined || !(myOrigins.includes(origin) || same(item, base[origin]));
  return [...items, ...theirs.filter((item, index) => isOnlyTheirs(item, theirOrigins[index]) && !items.some((other) => same(item, other)))];
}

// For each item, its place in `base`: the same item, or else one that shares a text with it, or else the one that it stands in place of.
function origins(base, items) {
  const sharesAText = (one, other) => isGroup(one) && Object.keys(one).some((name) => typeof one[name] === "string" && /\P{ASCII}/u.test(one[name]) && one[name] === other[name]);
  const tests = [same, sharesAText, (_, __, index, place) => index === place];
  const found = items.map(() => undefined);
  for (const test of tests) {
    items.forEach((item, index) => {
      const place = base.findIndex((old, place) => !found.includes(place) && test(item, old, index, place));
      if (place >= 0) found[index] ??= place;
    });
  }
  return found;
}
