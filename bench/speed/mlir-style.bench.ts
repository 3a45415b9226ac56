import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { corpusPath, llvmBin, scratchFolder } from "../setup.ts";
import type { Benchmark } from "../speed.ts";
import { lit, runPassing, tslit } from "../suite-run.ts";

/** As out-of-tree MLIR projects have it: scripts for bash, and every tool named by its path. */
const config = `
import lit.formats
import lit.llvm

config.llvm_tools_dir = ${JSON.stringify(llvmBin)}
config.host_triple = config.target_triple = "x86_64-pc-linux-gnu"
lit.llvm.initialize(lit_config, config)
from lit.llvm import llvm_config

config.name = "standalone"
config.suffixes = [".mlir"]
config.excludes = ["Inputs"]
config.test_format = lit.formats.ShTest(not llvm_config.use_lit_shell)
llvm_config.use_default_substitutions()
llvm_config.with_environment("PATH", config.llvm_tools_dir, append_path=True)
llvm_config.add_tool_substitutions(["mlir-opt", "mlir-translate"], [config.llvm_tools_dir])
`;

const benchmark: Benchmark = async function* () {
  const standalone = scratchFolder();
  cpSync(corpusPath("tests/mlir"), standalone, { recursive: true });
  writeFileSync(join(standalone, "lit.cfg.py"), config);
  const suites = {
    "the corpus's configuration": corpusPath("tests/mlir"),
    "one like MLIR's standalone example": standalone,
  };
  for (const [name, suite] of Object.entries(suites)) {
    yield {
      name: `\`mlir/\` under ${name}`,
      peerName: "lit",
      ours: () => runPassing(tslit, [suite]),
      peer: () => runPassing(lit, [suite]),
    };
  }
};

export default benchmark;
