// Writes docs/reference.md from the commands' option tables. With --check, fails if the page is out of date.
import { readFileSync, writeFileSync } from "node:fs";
import { clspvPasses } from "../compiler/passes/clspv/passes.ts";
import { optPasses } from "../compiler/passes/table.ts";
import { llcOptions } from "../compiler/tools/llc-options.ts";
import { optionsWith, optOptions } from "../compiler/tools/opt-options.ts";
import { fileCheckOptions } from "../filecheck/options.ts";
import { optionGroups } from "../lit/cli/option-table.ts";
import { updateOptions } from "../lit/update-checks/command-options.ts";
import { describeOptions, type OptionTable } from "../support/options.ts";
import { packagePath } from "../support/package-path.ts";

function tableOf(options: OptionTable): string {
  const rows = describeOptions(options).map(
    ({ spelling, help }) =>
      `| \`${spelling.replaceAll("|", "\\|")}\` | ${help.replace(/[|<*\\]/g, "\\$&")} |`,
  );
  return ["| Option | Meaning |", "| --- | --- |", ...rows].join("\n");
}

const clspvOptions = Object.fromEntries(
  Object.entries(optionsWith(clspvPasses)).filter(([name]) => !(name in optOptions)),
);

const page = `${[
  "<!-- Written by `npm run reference`. Edit the option tables, not this page. -->",
  "# Command reference",
  "## tslit",
  "`tslit [options] PATH…` [runs tests](running.md). Options are written as for lit.",
  ...Object.entries(optionGroups).flatMap(([title, options]) => [`### ${title}`, tableOf(options)]),
  "## ts-filecheck",
  "`ts-filecheck [options] CHECK_FILE` [checks its input](filecheck.md). As in LLVM, an option has one dash or two, and its\nvalue follows `=` or a space. The same goes for the compiler's commands.",
  tableOf(fileCheckOptions),
  "## update-checks",
  "`update-checks [options] PATH…` [writes tests' checks](update-checks.md).",
  tableOf(updateOptions),
  "## ts-opt",
  "`ts-opt [options] [FILE]` [runs passes](compiler.md) over LLVM IR.",
  tableOf(optionsWith(optPasses)),
  "## ts-clspv-opt",
  "`ts-clspv-opt [options] [FILE]` [runs clspv's passes](clspv.md). It has the general options of `ts-opt`, and these.",
  tableOf(clspvOptions),
  "## ts-llc",
  "`ts-llc [options] [FILE]` [compiles](llc.md) LLVM IR or MIR for a GPU.",
  tableOf(llcOptions),
].join("\n\n")}\n`;

const path = packagePath("docs/reference.md");
if (!process.argv.includes("--check")) writeFileSync(path, page);
else if (readFileSync(path, "utf8") !== page) {
  console.error("docs/reference.md is out of date: run `npm run reference`");
  process.exitCode = 1;
}
