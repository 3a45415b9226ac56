import { spawnSync } from "node:child_process";

/** The families whose names differ from those of their targets. */
const families: Record<string, string> = {
  amdgcn: "amdgpu",
  nvptx64: "nvptx",
  ppc64: "powerpc",
  wasm32: "webassembly",
};

/** The `NAME-registered-target` features of an installed `llc`, as its `--version` lists the targets. */
export function registeredTargetFeatures(llc: string, env: Readonly<Record<string, string>>): string[] {
  const { stdout } = spawnSync(llc, ["--version"], { env, encoding: "utf8", input: "", timeout: 10_000 });
  const targets = [...(stdout ?? "").matchAll(/^ +([\w-]+) +- /gm)].map(([, name]) => name);
  const names = targets.map((name) => families[name] ?? name.replace(/^(loongarch|riscv)\d+$/, "$1"));
  return [...new Set(names)].map((name) => `${name}-registered-target`);
}
