import { delimiter } from "node:path";
import { bundledCompilers, type BundledCompiler } from "../tools/settings.ts";
import type { Session } from "./session.ts";
import type { TestConfig } from "./suite.ts";

/** Tests see only these of the user's variables, so that they behave alike on every machine. */
const inheritedVariables = `
  HOME TERM TMP TMPDIR TEMP TEMPDIR SSH_AUTH_SOCK SOURCE_DATE_EPOCH
  LD_LIBRARY_PATH LD_PRELOAD LIBRARY_PATH DFLTCC QEMU_CPU QEMU_LD_PREFIX
  CLANG CLANG_TOOLCHAIN_PROGRAM_TIMEOUT LLDB LLVM_PROFILE_FILE LLVM_SYMBOLIZER_PATH FILECHECK_OPTS GTEST_FILTER
  ASAN_OPTIONS HWASAN_OPTIONS LSAN_OPTIONS MSAN_OPTIONS RTSAN_OPTIONS TSAN_OPTIONS UBSAN_OPTIONS
  ASAN_SYMBOLIZER_PATH HWASAN_SYMBOLIZER_PATH LSAN_SYMBOLIZER_PATH MSAN_SYMBOLIZER_PATH TSAN_SYMBOLIZER_PATH
  UBSAN_SYMBOLIZER_PATH SANITIZER_IGNORE_CVE_2016_2143 ADB ADB_SERVER_SOCKET ANDROID_SERIAL AVRLIT_BOARD AVRLIT_PORT
  SYSTEMROOT VCINSTALLDIR VCToolsinstallDir VSINSTALLDIR WindowsSdkDir WindowsSDKLibVersion
`
  .trim()
  .split(/\s+/);

const bundledTargetFeatures = ["nvptx-registered-target", "amdgpu-registered-target"];

export function defaultEnvironment({ options: { env, extraPath = [] } }: Session): Record<string, string> {
  const environment: Record<string, string> = {
    PATH: [...extraPath, env.PATH ?? ""].join(delimiter),
    LLVM_DISABLE_CRASH_REPORT: "1",
  };
  for (const name of inheritedVariables) {
    if (env[name]) environment[name] = env[name];
  }
  return environment;
}

/** What every way of configuring starts from. */
export function baseConfig(session: Session): TestConfig {
  return {
    excludes: [],
    standaloneTests: false,
    unsupported: false,
    environment: defaultEnvironment(session),
    features: [],
    limitToFeatures: [],
    substitutions: [],
    pipefail: true,
    retries: session.options.maxRetriesPerTest ?? 0,
    bundledCompilers: [],
    toolAliases: {},
  };
}

/** What a suite with a `tslit.config.ts`, or with no configuration, starts from. */
export function readyConfig(session: Session): TestConfig {
  return {
    ...baseConfig(session),
    format: { external: false, extraSubstitutions: [], preamble: [] },
    excludes: ["Inputs", "node_modules"],
    features: ["shell", `system-${process.platform}`],
  };
}

export function withBundledCompilers(
  config: TestConfig,
  compilers: readonly BundledCompiler[] = bundledCompilers,
): TestConfig {
  const targets = compilers.includes("opt") || compilers.includes("llc") ? bundledTargetFeatures : [];
  return { ...config, bundledCompilers: compilers, features: [...new Set([...config.features, ...targets])] };
}
