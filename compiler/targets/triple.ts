import { words } from "../ir/table-file.ts";

/** A target triple's parts. Each is "unknown" unless it is recognised, and has lost its version number. */
export interface Triple {
  /** One spelling for each architecture: `aarch64` for `arm64`, `i386` for `i686`, `arm` for `armv7a`. */
  readonly architecture: string;
  readonly vendor: string;
  readonly system: string;
  readonly environment: string;
  /** The object format, where the triple spells it out. */
  readonly objectFormat: string;
}

export const architectures: readonly string[] = words(`
  aarch64 aarch64_32 aarch64_be amdgcn amdil amdil64 arc arm armeb avr bpfeb bpfel csky dxil hexagon hsail hsail64
  i386 kalimba lanai loongarch32 loongarch64 m68k mips mips64 mips64el mipsel msp430 nvptx nvptx64 powerpc powerpc64
  powerpc64le powerpcle r600 renderscript32 renderscript64 riscv32 riscv32be riscv64 riscv64be s390x shave sparc
  sparcel sparcv9 spir spir64 spirv spirv32 spirv64 tce tcele thumb thumbeb ve wasm32 wasm64 x86_64 xcore xtensa`);

const architectureSpellings: readonly (readonly [RegExp, string])[] = [
  [/^i[4-9]86$/, "i386"],
  [/^(amd64|x86_64h)$/, "x86_64"],
  [/^arm64(e|ec)?$/, "aarch64"],
  [/^arm64_32$/, "aarch64_32"],
  [/^(arm|thumb)(?:(eb)v\d.*|v\d.*?(eb)?)$/, "$1$2$3"],
  [/^xscale(eb)?$/, "arm$1"],
  [/^(?:ppc(?:32)?|powerpcspe)(le)?$/, "powerpc$1"],
  [/^(?:ppc64|ppu)(le)?$/, "powerpc64$1"],
  [/^mips(?:eb|allegrex|isa32r6|r6)(el)?$/, "mips$1"],
  [/^mips(?:64eb|n32|isa64r6|64r6|n32r6)(el)?$/, "mips64$1"],
  [/^systemz$/, "s390x"],
  [/^sparc64$/, "sparcv9"],
  [/^bpf(_le)?$/, "bpfel"],
  [/^bpf_be$/, "bpfeb"],
  [/^(spirv(?:32|64)?|dxil)v?1\.\d$/, "$1"],
];

const vendors = words("amd apple csr fsl ibm img intel mesa meta mti nvidia oe pc scei sie suse");

const darwinSystems = words("bridgeos darwin driverkit ios macos tvos visionos watchos xros");

const systems = darwinSystems.concat(
  words(`
  aix amdhsa amdpal cheriotrtos cuda cygwin dragonfly elfiamcu emscripten freebsd fuchsia haiku hermit hurd kfreebsd
  linux liteos lv2 managarm mesa3d mingw msys netbsd nvcl openbsd ps4 ps5 rtems serenity shadermodel solaris uefi
  vulkan wasi win32 windows zos`),
);

// The first prefix wins, so a name stands before any shorter one that it begins with.
const environments = words(`
  amplification android anyhit callable closesthit code16 compute coreclr cygnus domain eabihf eabi geometry gnuabi64
  gnuabin32 gnueabihf gnueabi gnux32 gnu_ilp32 gnu hull intersection itanium library llvm macabi mesh miss mlibc msvc
  mtia muslabin32 musleabihf musleabi muslx32 musl ohos opencl pauthtest pixel raygeneration rootsignature simulator
  vertex`);

const objectFormats = words("xcoff coff elf goff macho wasm spirv");

const unknown = "unknown";

function parseArchitecture(text: string): string | undefined {
  if (architectures.includes(text)) return text;
  const spelling = architectureSpellings.find(([pattern]) => pattern.test(text));
  return spelling && text.replace(...spelling);
}

const parseVendor = (text: string): string | undefined => vendors.find((name) => text === name);
const parseSystem = (text: string): string | undefined => systems.find((name) => text.startsWith(name));
const parseEnvironment = (text: string): string | undefined =>
  environments.find((name) => text.startsWith(name));
const parseObjectFormat = (text: string): string | undefined =>
  objectFormats.find((name) => text.endsWith(name));

/** Reads each part from its own position, as LLVM reads a module's triple. */
export function parseTriple(text: string): Triple {
  const [architecture, vendor = "", system = "", ...rest] = text.split("-");
  return {
    architecture: parseArchitecture(architecture) ?? unknown,
    vendor: parseVendor(vendor) ?? unknown,
    system: parseSystem(system)?.replace("win32", "windows") ?? unknown,
    environment: parseEnvironment(rest.join("-")) ?? unknown,
    objectFormat: parseObjectFormat(rest.join("-")) ?? unknown,
  };
}

export function isDarwin(triple: Triple): boolean {
  return darwinSystems.includes(triple.system);
}

/** Each recognised part goes to its position, and any other follows the part that it followed. */
function arrange(parts: string[]): string[] {
  const parsers = [
    parseArchitecture,
    parseVendor,
    parseSystem,
    (text: string) => parseEnvironment(text) ?? parseObjectFormat(text),
  ];
  const arranged: (string | undefined)[] = parts.map((part, index) =>
    parsers.at(index)?.(part) ? part : undefined,
  );
  const inPlace = arranged.map((part) => part !== undefined);
  const positions = parts.map((part, place) => {
    if (inPlace[place]) return place;
    const position = parsers.findIndex((parse, index) => arranged[index] === undefined && parse(part));
    if (position >= 0) arranged[position] = part;
    return position;
  });
  let next = 0;
  for (const [index, part] of parts.entries()) {
    if (positions[index] >= 0) next = positions[index];
    else if (part !== "" || arranged[next] === undefined) {
      while (arranged[next] !== undefined) next++;
      arranged[next] = part;
    }
    next++;
  }
  // In `arm-none-eabi`, "none" is the system.
  if (arranged[1] === "none" && !arranged[2] && arranged[3]) arranged.splice(1, 2, unknown, "none");
  return Array.from(arranged, (part) => part || unknown);
}

const windowsEnvironments: Readonly<Record<string, string>> = {
  mingw: "gnu",
  cygwin: "cygnus",
  msys: "cygnus",
};

/** Spells a triple in full and in order, as `-mtriple` does: `x86_64-linux` is `x86_64-unknown-linux`. */
export function normaliseTriple(text: string): string {
  const parts = arrange(text.split("-"));
  const { system, environment, objectFormat, vendor } = parseTriple(parts.join("-"));
  if (environment === "android") parts[3] = parts[3].replace("androideabi", "android");
  if (vendor === "suse" && environment === "gnueabi") parts[3] = "gnueabihf";
  if (system !== "windows" && !(system in windowsEnvironments)) return parts.join("-");

  const format = objectFormat === unknown || objectFormat === "coff" ? [] : [objectFormat];
  const named = windowsEnvironments[system] ?? (environment === unknown ? undefined : parts[3]);
  const tail = named === undefined ? [format[0] ?? "msvc"] : [named, ...format];
  return [parts[0], parts[1], "windows", ...tail].join("-");
}
