// Runs agent scripts for node.py: one JSON request a line on standard input, and marked replies on standard output.
import { register } from "node:module";
import { createInterface } from "node:readline";

const write = process.stdout.write.bind(process.stdout);
process.stdout.write = process.stderr.write.bind(process.stderr); // A script's console.log is not a reply.
const reply = (message) => write(`\n\x1e${JSON.stringify(message)}\n`);

// A script with `export default` is a module, whatever the package.json above it says.
register(`data:text/javascript,${encodeURIComponent(`
  export const load = (url, context, next) => next(url, url.endsWith("&esm") ? { ...context, format: "module" } : context);
`)}`);

const AsyncFunction = (async () => {}).constructor;
const [modules, shared, running] = [new Map(), new Map(), new Map()];

function exported({ url, body }) {
  const key = url ?? body;
  if (!modules.has(key)) modules.set(key, url ? import(url).then((m) => m.default) : new AsyncFunction("input", "options", body));
  return modules.get(key);
}

const isInstance = (value) => typeof value?.invoke === "function";

// An export as an agent definition, with each function replaced by the keys that lead to it.
function describe(value, keys = []) {
  const each = (object) => Object.entries(object).map(([key, part]) => [key, describe(part, [...keys, key])]);
  if (isInstance(value)) return { type: "function", name: value.name, description: value.description, process: { keys } };
  if (typeof value === "function") {
    if (keys.at(-1) === "process") return { keys };
    const { agent_name, agentName, ...options } = Object.fromEntries(each(value));
    const name = agent_name ?? agentName ?? (value.name === "default" ? undefined : value.name || undefined);
    return { type: "function", name, process: { keys }, ...options };
  }
  if (Array.isArray(value)) return each(value).map(([, part]) => part);
  return value && typeof value === "object" && keys.length < 32 ? Object.fromEntries(each(value)) : value;
}

function freeze(value) {
  if (value && typeof value === "object") Object.values(Object.freeze(value)).forEach(freeze);
  return value;
}

// Large values that an iteration's items share arrive once, and are then named by number.
function receive({ input, refs, fresh, revisions, released }) {
  for (const ref of released) shared.delete(ref);
  for (const [ref, value] of fresh) {
    Object.values(value).forEach(freeze);
    const refuse = () => { throw new TypeError("this value is shared between the items and is read-only; change a copy of it"); };
    shared.set(ref, { value, view: new Proxy(value, { set: refuse, deleteProperty: refuse }) });
  }
  for (const [ref, index, item] of revisions) shared.get(ref).value[index] = freeze(item);
  for (const [name, ref] of Object.entries(refs)) input[name] = shared.get(ref).view;
  return input;
}

async function call(request) {
  const input = receive(request);
  const { signal } = running.get(request.id);
  const target = request.keys.reduce((value, key) => value[key], await exported(request));
  const options = { signal, get context() { throw new Error("options.context is not supported: compose agents in a team"); } };
  const result = await (isInstance(target) ? target.invoke(input) : target(input, options));
  if (!result?.[Symbol.asyncIterator]) return result;
  for (const chunks = result[Symbol.asyncIterator](); !signal.aborted; ) {
    const { done, value } = await chunks.next();
    if (value !== undefined) reply({ id: request.id, chunk: done ? { delta: { json: value } } : value });
    if (done) break;
  }
  return {};
}

const actions = { call, describe: async (request) => describe(await exported(request)), ping: () => true };

createInterface({ input: process.stdin })
  .on("close", () => process.exit())
  .on("line", async (line) => {
    const request = JSON.parse(line);
    if (request.action === "cancel") return running.get(request.id)?.abort();
    running.set(request.id, new AbortController());
    try {
      reply({ id: request.id, result: (await actions[request.action](request)) ?? null });
    } catch (error) {
      reply({ id: request.id, error: error instanceof Error ? `${error.name}: ${error.message}` : String(error?.message ?? error) });
    } finally {
      running.delete(request.id);
    }
  });

// One script's stray failure must not end the calls of the others.
process.on("uncaughtException", (error) => console.error(`A script failed outside any call: ${error}`));
