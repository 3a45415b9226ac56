// Writes compiler/targets/nvptx/tables/templates.tsv: the PTX that stands for each NVVM intrinsic, found by
// compiling calls of it with LLVM's llc. The table's reader describes its columns. Arguments limit the run to
// the names that start with them, such as `shfl.`.
import { readFileSync, writeFileSync } from "node:fs";
import { packagePath } from "../support/package-path.ts";
import { probesOf, type Probe } from "./ptx-templates/probes.ts";
import { compileProbes, findAvailability, type Availability } from "./ptx-templates/reference.ts";
import { readTemplate } from "./ptx-templates/templates.ts";

/** Those that the compiler lowers by rules of its own. */
const handled =
  /^nvvm\.(tex|tld4|suld|sust|txq|suq|istypep|texsurf|ldu|reflect|internal|compiler|move|sqrt\.f$|clusterlaunchcontrol\.query_cancel)\b/;

/** The arguments that stay immediate when the given ones are constants, as a bit mask for each probe. */
function immediateMasks(probes: readonly Probe[], availability: Availability): number[] {
  const bodies = probes.length === 0 ? [] : compileProbes(probes, availability.example);
  return probes.map((probe, index) =>
    readTemplate(probe, bodies[index] ?? "").immediates.reduce((mask, argument) => mask + 2 ** argument, 0),
  );
}

/** The rows for one overload's variants. Some flags need a later processor than others do. */
function rowsOf(variants: readonly Probe[]): string[] {
  if (variants.length === 0) return [];
  const [first] = variants;
  const availability = findAvailability(first);
  if (!availability) return rowsOf(variants.slice(1));

  const scalars = first.parameters.length > 6 ? [] : first.scalarArguments;
  const withConstants = scalars.length === 0 ? [] : [scalars, ...scalars.map((index) => [index])];
  const [together = 0, ...alone] = immediateMasks(
    withConstants.map((set) => first.withConstants(set)),
    availability,
  );
  const masks = `${alone.reduce((all, mask) => all | mask, 0)} ${together}`;

  const bodies = compileProbes(variants, availability.example);
  const rows = variants.flatMap((probe, index) => {
    const text = bodies[index] && readTemplate(probe, bodies[index]).text;
    if (bodies[index] !== undefined && !text) console.warn(`no template for ${probe.key}`);
    return text ? [[probe.key, availability.text, masks, text].join("\t")] : [];
  });
  return [...rows, ...rowsOf(variants.filter((_, index) => index > 0 && bodies[index] === undefined))];
}

const table = packagePath("compiler/targets/nvptx/tables/templates.tsv");
const linesOf = (path: string): string[] => readFileSync(path, "latin1").trimEnd().split("\n");
const prefixes = process.argv.length > 2 ? process.argv.slice(2) : [""];
const isChosen = (name: string): boolean => prefixes.some((prefix) => name.startsWith(prefix));

const names = linesOf(packagePath("compiler/ir/intrinsics.tsv"))
  .map((row) => row.split("\t")[0])
  .filter((name) => name.startsWith("nvvm.") && !handled.test(name) && isChosen(name.slice("nvvm.".length)));
const rows = [
  ...linesOf(table).filter((row) => !isChosen(row)),
  ...names.flatMap((name) => probesOf(`llvm.${name}`).flatMap(rowsOf)),
];
writeFileSync(table, `${rows.sort().join("\n")}\n`);
