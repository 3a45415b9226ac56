// Gives generated inputs to each of our parsers and engines, and prints what crashes or differs from LLVM.
import { parseArgs } from "node:util";
import { fuzz, subjects } from "./fuzz/subjects.ts";

const { values: options, positionals: wanted } = parseArgs({
  allowPositionals: true,
  options: { count: { type: "string", default: "1000000" }, seed: { type: "string", default: "1" } },
});
const chosen = subjects.filter(({ name }) => wanted.length === 0 || wanted.includes(name));
if (chosen.length < wanted.length)
  throw new Error(`choose from: ${subjects.map(({ name }) => name).join(" ")}`);

console.log(
  "| Subject | Inputs | Compared with LLVM | Listed differences | Findings |\n|---|--:|--:|--:|--:|",
);
for await (const { name, total, compared, listed, failures } of fuzz(
  chosen,
  Number(options.count),
  Number(options.seed),
)) {
  console.log(`| ${name} | ${total} | ${compared} | ${listed} | ${failures.length} |`);
  for (const failure of failures) console.error(`${name}: ${failure}`);
  if (failures.length > 0) process.exitCode = 1;
}
