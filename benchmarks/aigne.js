// The CPU milliseconds of one run of a no-op team in @aigne/core. The argument is a case from teams.py.
import { FunctionAgent, TeamAgent } from "@aigne/core";

const { mode, members, items, repeats } = JSON.parse(process.argv[2]);
const skills = Array.from({ length: members }, (_, n) => FunctionAgent.from({ name: `noop${n}`, process: async () => ({}) }));
const team = TeamAgent.from({ skills, mode, iterateOn: items ? "rows" : undefined });
const input = { rows: Array.from({ length: items }, (_, n) => ({ n })) };

// Invoked directly, with no AIGNE instance, so that it does not pay for that instance's tracing.
async function batch() {
  const before = process.cpuUsage();
  for (let run = 0; run < repeats; run++) {
    await team.invoke(input);
    await new Promise(setImmediate);
  }
  const { user, system } = process.cpuUsage(before);
  return (user + system) / 1000 / repeats;
}

await batch();
console.log([await batch(), await batch(), await batch()].sort((a, b) => a - b)[1]);
