import { readFileSync } from "node:fs";
import { join } from "node:path";
import { folderWith, llvmBin, run } from "../helpers/environment.ts";
import { basicEnvironment } from "./run-lines.ts";

export const environmentWithLlvm = { PATH: `${llvmBin}:${basicEnvironment.PATH}` };

/** Has LLVM's lit run each script in a folder of its own, which holds the given files. */
export async function runWithLit(
  scripts: string[],
  files: Record<string, string | Uint8Array>,
  external: boolean,
) {
  const suite = folderWith({
    "lit.cfg": `import lit.formats
config.name = "reference"
config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(${external ? "True" : "False"})
config.environment = ${JSON.stringify(environmentWithLlvm)}
`,
    ...Object.fromEntries(
      scripts.flatMap((script, index) => [
        [`${index}/case.test`, script.replace(/^/gm, "RUN: ").replaceAll("%s", "%%s")],
        ...Object.entries(files).map(([name, content]) => [`${index}/${name}`, content]),
      ]),
    ),
  });
  await run(join(llvmBin, "lit"), ["-j2", "-o", join(suite, "results.json"), suite]);
  const { tests } = JSON.parse(readFileSync(join(suite, "results.json"), "utf8"));
  return scripts.map((_, index) => {
    const { output } = tests.find(({ name }) => name === `reference :: ${index}/case.test`);
    const section = (name: string) =>
      (
        new RegExp(
          `^Command Output \\(${name}\\):\\n--\\n(.*?)\\n--\\n(?=Command Output|$(?![^]))`,
          "ms",
        ).exec(output)?.[1] ?? ""
      ).replaceAll(join(suite, String(index)), "FOLDER");
    return {
      exitCode: Number(/^Exit Code: (.*)/.exec(output)?.[1]),
      stdout: section("stdout"),
      stderr: section("stderr"),
    };
  });
}
