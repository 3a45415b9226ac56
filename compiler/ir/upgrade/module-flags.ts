import { constantInt } from "../constants.ts";
import { metadataNode, type MetadataNode, type MetadataOperand } from "../metadata.ts";
import { FlagBehaviour, type Module } from "../module.ts";
import type { Value } from "../value.ts";

const { error, override, max, min } = FlagBehaviour;
const collectionKey = "Objective-C Garbage Collection";

function makeFlag(
  { context }: Module,
  behaviour: number,
  key: string,
  value: MetadataOperand | Value,
): MetadataNode {
  return metadataNode(context, [constantInt(context.i32, behaviour), key, value]);
}

function upgradedFlag(module: Module, flag: MetadataNode): MetadataNode {
  const [behaviour, key, value] = [Number(flag.integerAt(0)), flag.stringAt(1), flag.operands[2]];
  if (flag.operands.length !== 3 || key === undefined || Number.isNaN(behaviour)) return flag;
  if (key === "PIC Level" && (behaviour === error || behaviour === max))
    return makeFlag(module, min, key, value);
  if (key === "PIE Level" && behaviour === error) return makeFlag(module, max, key, value);
  if (/^(branch-target-enforcement$|sign-return-address)/.test(key) && behaviour === error)
    return makeFlag(module, min, key, value);
  if (key === "amdgpu_code_object_version")
    return makeFlag(module, behaviour, "amdhsa_code_object_version", value);
  if (key === "Objective-C Image Info Section" && typeof value === "string")
    return makeFlag(module, behaviour, key, value.replaceAll(" ", ""));
  const packed = flag.constantAt(2);
  if (key === collectionKey && packed?.kind === "int" && packed.type.bits !== 8)
    return makeFlag(module, error, key, constantInt(module.context.i8, packed.value));
  return flag;
}

/** Swift's versions were once packed into the upper bytes of another flag. */
function swiftFlags(module: Module): MetadataNode[] {
  const packed = module.integerFlag(collectionKey) ?? 0n;
  const { i8, i32 } = module.context;
  if (packed <= 0xffn) return [];
  return [
    makeFlag(module, error, "Swift ABI Version", constantInt(i32, (packed >> 8n) & 0xffn)),
    makeFlag(module, error, "Swift Major Version", constantInt(i8, packed >> 24n)),
    makeFlag(module, error, "Swift Minor Version", constantInt(i8, packed >> 16n)),
  ];
}

export function upgradeModuleFlags(module: Module): void {
  const flags = module.namedMetadata.get("llvm.module.flags");
  if (!flags) return;
  const classProperties = "Objective-C Class Properties";
  const lacksProperties = module.flag("Objective-C Image Info Version") && !module.flag(classProperties);
  const added = lacksProperties
    ? [makeFlag(module, override, classProperties, constantInt(module.context.i32, 0))]
    : [];
  module.namedMetadata.set("llvm.module.flags", [
    ...flags.map((flag) => upgradedFlag(module, flag)),
    ...added,
    ...swiftFlags(module),
  ]);
}

const signing = "sign-return-address";
const switches = ["branch-target-enforcement", "branch-protection-pauth-lr", "guarded-control-stack"];

/** On Arm, a branch-protection flag of 1 applies to every function, and one of 2 says that this was done. */
export function copyBranchProtectionToFunctions(module: Module): void {
  const keys = [...switches, signing, `${signing}-all`, `${signing}-with-bkey`];
  if (!/^(arm|thumb|aarch64)/.test(module.triple) || keys.some((key) => module.integerFlag(key) === 2n))
    return;
  const isOn = (key: string): boolean =>
    module.integerFlag(key) === 1n && (switches.includes(key) || module.integerFlag(signing) === 1n);
  const defaults = [
    [signing, isOn(`${signing}-all`) ? "all" : "non-leaf"],
    [`${signing}-key`, isOn(`${signing}-with-bkey`) ? "b_key" : "a_key"],
  ];
  for (const owner of module.definitions) {
    let { attributes } = owner;
    if (isOn(signing))
      for (const [name, value] of defaults)
        attributes = attributes.withString(name, attributes.getString(name) ?? value);
    else if (attributes.getString(signing) === "none")
      attributes = attributes.without(`"${signing}`, `"${signing}-key`);
    for (const name of switches) {
      const value = attributes.getString(name);
      if (value === "false") attributes = attributes.without(`"${name}`);
      else if (value === "true" || (value === undefined && isOn(name)))
        attributes = attributes.withString(name);
    }
    owner.attributes = attributes;
  }
  const copied = keys.filter(isOn);
  const flags = module.namedMetadata.get("llvm.module.flags") ?? [];
  flags.forEach((flag, index) => {
    const key = flag.stringAt(1) ?? "";
    if (copied.includes(key)) flags[index] = makeFlag(module, min, key, constantInt(module.context.i32, 2));
  });
}
