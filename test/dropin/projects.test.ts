import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import t from "tap";
import { packagePath } from "../../support/package-path.ts";
import {
  folderWith,
  llvmBin,
  needs,
  needsLlvm,
  needsPython,
  run,
  runCommand,
} from "../helpers/environment.ts";
import { verdictsIn } from "../runner/helpers.ts";
import { agreesWithLit } from "./compare.ts";

const preamble = `import os, re, subprocess
import lit.formats, lit.util
from lit.llvm import llvm_config
from lit.llvm.subst import FindTool, ToolSubst
config.test_source_root = os.path.dirname(__file__)
config.test_exec_root = config.obj_root
config.excludes = ["Inputs"]
`;

/** A source folder, and a build folder with the site configuration that CMake would write. */
function project(config: string, files: Record<string, string>, tools = JSON.stringify(llvmBin)) {
  const site = `import os
config.obj_root = os.path.dirname(__file__)
config.llvm_tools_dir = ${tools}
config.llvm_shlib_dir = config.llvm_libs_dir = os.path.join(config.llvm_tools_dir, "../lib")
config.llvm_plugin_ext = ".so"
config.host_triple = config.target_triple = lit_config.params.get("triple", "x86_64-unknown-linux-gnu")
config.llvm_use_sanitizer = "Address;Undefined"
config.have_zlib = 1
import lit.llvm
lit.llvm.initialize(lit_config, config)
lit_config.load_config(config, os.path.join(config.obj_root, "../test/lit.cfg.py"))
`;
  const tests = Object.entries(files).map(([name, text]) => [`test/${name}`, text]);
  return folderWith({
    "build/lit.site.cfg.py": site,
    "test/lit.cfg.py": preamble + config,
    ...Object.fromEntries(tests),
  });
}

const identity = "define i32 @same(i32 %a) {\n  %b = add i32 %a, 0\n  ret i32 %b\n}\n";
const sum =
  "func.func @sum() -> i32 {\n  %a = arith.constant 2 : i32\n  %b = arith.addi %a, %a : i32\n  return %b : i32\n}\n";

const projects = {
  LLVM: project(
    `config.name = "LLVM"
config.suffixes = [".ll", ".test"]
config.test_format = lit.formats.ShTest(not llvm_config.use_lit_shell, [("%extra", "x")])
llvm_config.with_environment("PATH", [config.llvm_tools_dir, "/usr//bin/"], append_path=True)
llvm_config.with_system_environment(["HOME", "UNSET"])
llvm_config.use_default_substitutions()
llvm_config.add_tool_substitutions(["opt", "llc", "not", "llvm-cxxfilt", "no-such-tool",
    ToolSubst("%lli", FindTool("lli"), post=".", extra_args=["-O0"]),
    ToolSubst("absent", unresolved="ignore"), ToolSubst("%fixed", "echo fixed", pre="")], config.llvm_tools_dir)
print(llvm_config.add_tool_substitutions(["llvm-as", ToolSubst("absent", unresolved="break")]))
llvm_config.feature_config([("--assertion-mode", {"ON": "asserts", "OFF": "no-asserts"}),
    ("--targets-built", lambda line: [name.lower() + "-registered-target" for name in line.split()])])
print(config.environment["PATH"])
`,
    {
      "pass.ll": `; RUN: opt -S -passes=instsimplify < %s | FileCheck %s\n; RUN: opt -S %s | grep ret | count 1\n; CHECK: ret i32 %a\n${identity}`,
      "fail.ll": `; RUN: opt -S %s | FileCheck %s\n; CHECK: ret i32 %a\n${identity}`,
      "X86/lit.local.cfg": `config.unsupported = "x86-registered-target" not in config.root.available_features`,
      "X86/code.ll": `; RUN: llc -mtriple=x86_64 < %s | not grep add\n; XFAIL: !native\n${identity}`,
      "errors.test": "RUN: not cat %t.absent 2>&1 | FileCheck -DMSG=%errc_ENOENT %s\nCHECK: [[MSG]]\n",
      "skipped.test": "UNSUPPORTED: target={{x86_64.*}}\nRUN: false\n",
    },
  ),
  Clang: project(
    `config.name = "Clang"
config.suffixes = [".c"]
config.test_format = lit.formats.ShTest(not llvm_config.use_lit_shell)
llvm_config.use_default_substitutions()
llvm_config.use_clang(additional_flags=["-w"])
print(bool(llvm_config.use_lld(required=False)), llvm_config.clang_has_bounds_safety(), config.environment["LD_LIBRARY_PATH"])
`,
    {
      "ir.c":
        "// RUN: %clang_cc1 -triple %itanium_abi_triple -emit-llvm -o - %s | FileCheck %s\n// CHECK: @answer = global i32 42\nint answer = 42;\n",
      "bare.c": "// RUN: clang -fsyntax-only %s\n",
    },
  ),
  MLIR: project(
    `config.name = "MLIR"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest(not llvm_config.use_lit_shell)
config.substitutions.append(("%PATH%", config.environment["PATH"]))
llvm_config.use_default_substitutions()
llvm_config.with_environment("PATH", config.llvm_tools_dir, append_path=True)
llvm_config.add_tool_substitutions(["mlir-opt"], [config.obj_root, config.llvm_tools_dir])
`,
    {
      "plain.mlir": `// RUN: mlir-opt --pass-pipeline='builtin.module(canonicalize)' %s | FileCheck %s\n// CHECK: constant 4\n${sum}`,
      "loop.mlir": `// RUN: for pass in cse canonicalize; do mlir-opt -$pass %s | FileCheck %s; done\n// CHECK: @sum\n${sum}`,
      "wrong.mlir": `// RUN: mlir-opt %s | not FileCheck %s\n// CHECK: @sum\n${sum}`,
    },
  ),
  CIRCT: project(
    `config.name = "CIRCT"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest(not llvm_config.use_lit_shell)
lit_config.parallelism_groups["simulator"] = 1
llvm_config.use_default_substitutions()
tools = ["split-file", ToolSubst("circt-opt", FindTool("mlir-opt"), extra_args=["--allow-unregistered-dialect"])]
if lit.util.which("no-such-simulator"):
    config.available_features.add("simulator")
llvm_config.add_tool_substitutions(tools, [config.llvm_tools_dir])
llvm_config.with_environment("PYTHONPATH", [config.obj_root], append_path=True)
`,
    {
      "parts.mlir":
        '// RUN: split-file %s %t\n// RUN: circt-opt %t/a.mlir | FileCheck %s\n// CHECK: hw.wire\n//--- a.mlir\n"hw.wire"() : () -> ()\n',
      "sim/lit.local.cfg.py": 'config.parallelism_group = "simulator"',
      "sim/run.mlir": "// REQUIRES: simulator\n// RUN: false\n",
    },
  ),
  xDSL: project(
    `config.name = "xDSL"
config.suffixes = [".mlir"]
config.test_format = lit.formats.ShTest(preamble_commands=[f"cd {config.test_source_root}"])
config.environment["PATH"] = config.llvm_tools_dir + os.pathsep + os.environ["PATH"]
config.recursiveExpansionLimit = 2
config.substitutions += [("filecheck", "FileCheck"), ("XDSL_ROUNDTRIP", "mlir-opt %s | mlir-opt | filecheck %s")]
`,
    { "trip.mlir": `// RUN: XDSL_ROUNDTRIP\n// RUN: ls trip.mlir\n// CHECK: arith.addi\n${sum}` },
  ),
};

// lit has Debian's Python, and we the one on PATH.
const scrub = (text: string) => text.replace(/"\S*python[\d.]*"/g, "PYTHON");

for (const [style, folder] of Object.entries(projects)) {
  await t.test(`a configuration in the style of ${style}`, needsLlvm, async (t) => {
    t.match((await agreesWithLit(t, folder, "build", { scrub })).stdout, `PASS: ${style}`);
    if (style !== "LLVM" && style !== "Clang") return;
    const env = { LIT_CLANG_STD_GROUP: "1" };
    await agreesWithLit(t, folder, "--show-suites -Dllc=my-llc -Dtriple=arm64-pc-windows build", {
      scrub,
      env,
    });
  });
}

await t.test("LLVM's utilities are ours, except to the tests of one", needsPython, async (t) => {
  const check = "RUN: echo a | FileCheck %s\nCHECK: a\n";
  const folder = project(
    `config.suffixes = [".test"]
config.test_format = lit.formats.ShTest(True)
llvm_config.use_default_substitutions()`,
    {
      "bin/FileCheck": "#!/bin/sh\necho the program; exit 1\n",
      "plain.test": `${check}RUN: echo a | not grep b | count 0\n`,
      "bash.test": "RUN: echo $((1 + 1)) | FileCheck %s\nCHECK: 2\n",
      "FileCheck/own.test": check,
    },
    'os.path.join(config.obj_root, "../test/bin")',
  );
  chmodSync(join(folder, "test/bin/FileCheck"), 0o755);
  const verdicts = async (...args: string[]) =>
    verdictsIn((await runCommand("tslit", [...args, "build"], { cwd: folder })).stdout);
  t.strictSame(await verdicts(), { "plain.test": "PASS", "bash.test": "PASS", "FileCheck/own.test": "FAIL" });
  t.notOk(existsSync(join(folder, "build/Output/plain.test.script")), "a plain script needs no bash");
  t.strictSame(Object.values(await verdicts("-DFileCheck=false")), ["FAIL", "FAIL", "FAIL"]);
});

await t.test("an llvm-lit script maps a source folder to its build folder", needsLlvm, async (t) => {
  const folder = projects.xDSL;
  const script = `import sys
sys.path.insert(0, ${JSON.stringify(packagePath("python"))})
from lit.main import main
main({"config_map": {"${folder}/test/lit.cfg.py": "${folder}/build/lit.site.cfg.py"}})`;
  const { stdout } = await run("python3", ["-c", script, "test/trip.mlir"], { cwd: folder });
  t.strictSame(verdictsIn(stdout), { "trip.mlir": "PASS" });
});

const llvmModules = join(llvmBin, "../lib/cmake/llvm");
const hasCMake = existsSync("/usr/bin/cmake") && existsSync(join(llvmModules, "AddLLVM.cmake"));

await t.test(
  "CMake's add_lit_testsuite runs the launcher",
  needs("CMake and LLVM's modules", hasCMake),
  async (t) => {
    const build = folderWith({});
    const settings = [
      `-DLLVM_DIR=${llvmModules}`,
      `-DLLVM_EXTERNAL_LIT=${packagePath("python/launcher.py")}`,
    ];
    const configured = await run("cmake", ["-S", packagePath("examples/cmake"), "-B", build, ...settings]);
    t.equal(configured.exitCode, 0, configured.stderr);
    const env = { LIT_OPTS: "--reporter=tap=result.tap" };
    const checked = await run("cmake", ["--build", build, "--target", "check-demo"], { env });
    t.equal(checked.exitCode, 0, checked.stderr);
    t.match(readFileSync(join(build, "result.tap"), "utf8"), "\nok 1 - demo :: dead-code.ll\n");
  },
);
