import {
  flag,
  oneOf,
  repeated,
  single,
  type Option,
  type OptionTable,
  type OptionValues,
} from "../../support/options.ts";
import { codeModels, relocationModels } from "../targets/target-info.ts";

function parseFeatures(text: string): string[] {
  return text
    .toLowerCase()
    .split(",")
    .filter(Boolean)
    .map((feature) => (/^[+-]/.test(feature) ? feature : `+${feature}`));
}

export const passList = (help: string): Option<readonly string[]> =>
  repeated(help, (text) => text.split(","), { valueName: "passes" });

/** The options of every command that reads a module and writes a file. */
export const moduleOptions = {
  o: single("Write the output to this file", String, "-", { valueName: "file" }),
  mtriple: single("Override the module's target triple", String, "", { valueName: "triple" }),
  march: single("Override the triple's architecture", String, "", { valueName: "architecture" }),
  mcpu: single("The target processor", String, "", { valueName: "name" }),
  mattr: repeated("Target features, such as +avx,-fma", parseFeatures, { valueName: "features" }),
  "data-layout": single("Override the module's data layout", String, "", { valueName: "layout" }),
  "relocation-model": single(`One of ${relocationModels.join(", ")}`, oneOf(...relocationModels), undefined, {
    valueName: "model",
  }),
  "code-model": single(`One of ${codeModels.join(", ")}`, oneOf(...codeModels), undefined, {
    valueName: "model",
  }),
  "disable-verify": flag("Verify neither the input nor the result"),
  "disable-upgrade-debug-info": flag("Refuse bad debug info, rather than drop it"),
  "disable-debug-info-type-map": flag("Keep apart the debug-info types that share an identifier"),
  help: flag("Show this help", { aliases: ["h"] }),
  version: flag("Show the version"),
} satisfies OptionTable;

export type ModuleValues = OptionValues<typeof moduleOptions>;
