// Named metadata and module flags.
import { stripPointerCasts } from "../../analysis/pointers.ts";
import { isSameOperand, MetadataNode, ValueMetadata, type MetadataOperand } from "../../ir/metadata.ts";
import { FlagBehaviour } from "../../ir/module.ts";
import { namedMetadataText } from "../../ir/printer/print-metadata.ts";
import type { Verifier } from "../verifier.ts";
import { check, checkDebugInfo } from "../violation.ts";
import { checkMetadataGraph } from "./graph.ts";
import { checkAccessTag } from "./type-based-aliasing.ts";

function checkNamedNode(verifier: Verifier, name: string, nodes: readonly MetadataNode[]): void {
  const whole = {
    get text() {
      return namedMetadataText(verifier.printer, name, nodes);
    },
  };
  const listsUnits = name === "llvm.dbg.cu";
  checkDebugInfo(
    listsUnits || !name.startsWith("llvm.dbg."),
    "unrecognized named metadata node in the llvm.dbg namespace",
    whole,
  );
  for (const node of nodes) {
    checkDebugInfo(!listsUnits || node.kind === "DICompileUnit", "invalid compile unit", whole, node);
    checkMetadataGraph(verifier, node, true);
  }
}

function checkCallGraphEdge(edge: MetadataOperand): void {
  check(edge instanceof MetadataNode && edge.operands.length === 3, "expected a MDNode triple", edge);
  for (const end of edge.operands.slice(0, 2))
    check(
      end === null || (end instanceof ValueMetadata && stripPointerCasts(end.value).kind === "function"),
      "expected a Function or null",
      end,
    );
  check(edge.integerAt(2) !== undefined, "expected an integer constant", edge.operands[2]);
}

function checkFlagValue(flag: MetadataNode, behaviour: number): void {
  const [value, constant] = [flag.operands[2], flag.constantAt(2)];
  switch (behaviour) {
    case FlagBehaviour.min:
      return check(
        constant?.kind === "int" && constant.signedValue >= 0n,
        "invalid value for 'min' module flag (expected constant non-negative integer)",
        value,
      );
    case FlagBehaviour.max:
      return check(
        constant?.kind === "int",
        "invalid value for 'max' module flag (expected constant integer)",
        value,
      );
    case FlagBehaviour.require:
      check(
        value instanceof MetadataNode && value.operands.length === 2,
        "invalid value for 'require' module flag (expected metadata pair)",
        value,
      );
      return check(
        value.stringAt(0) !== undefined,
        "invalid value for 'require' module flag (first value operand should be a string)",
        value.operands[0],
      );
    case FlagBehaviour.append:
    case FlagBehaviour.appendUnique:
      check(
        value instanceof MetadataNode,
        "invalid value for 'append'-type module flag (expected a metadata node)",
        value,
      );
  }
}

function checkFlag(
  verifier: Verifier,
  flag: MetadataNode,
  flags: Map<string, MetadataNode>,
  requirements: MetadataNode[],
): void {
  const [behaviour, key, value] = [flag.integerAt(0), flag.stringAt(1), flag.nodeAt(2)];
  check(flag.operands.length === 3, "incorrect number of operands in module flag", flag);
  check(
    behaviour !== undefined,
    "invalid behavior operand in module flag (expected constant integer)",
    flag.operands[0],
  );
  check(
    behaviour >= FlagBehaviour.error && behaviour <= FlagBehaviour.min,
    "invalid behavior operand in module flag (unexpected constant)",
    flag.operands[0],
  );
  check(key !== undefined, "invalid ID operand in module flag (expected metadata string)", flag.operands[1]);
  checkFlagValue(flag, Number(behaviour));
  if (value && Number(behaviour) === FlagBehaviour.require) requirements.push(value);
  else {
    check(!flags.has(key), "module flag identifiers must be unique (or of 'require' type)", key);
    flags.set(key, flag);
  }
  if (key === "wchar_size" || key === "SemanticInterposition")
    check(flag.integerAt(2) !== undefined, `${key} metadata requires constant integer argument`);
  if (key === "Linker Options")
    check(
      verifier.module.namedMetadata.has("llvm.linker.options"),
      "'Linker Options' named metadata no longer supported",
    );
  if (key === "CG Profile") for (const edge of value?.operands ?? []) verifier.run(checkCallGraphEdge, edge);
}

function checkRequirement(
  { operands: [key, wanted] }: MetadataNode,
  flags: ReadonlyMap<MetadataOperand, MetadataNode>,
): void {
  const flag = flags.get(key);
  check(flag, "invalid requirement on flag, flag is not present in module", key);
  check(
    isSameOperand(flag.operands[2], wanted),
    "invalid requirement on flag, flag does not have the required value",
    key,
  );
}

function checkFlags(verifier: Verifier): void {
  const flags = new Map<string, MetadataNode>();
  const requirements: MetadataNode[] = [];
  for (const flag of verifier.module.namedMetadata.get("llvm.module.flags") ?? [])
    verifier.run(checkFlag, verifier, flag, flags, requirements);
  const [platform, version] = ["aarch64-elf-pauthabi-platform", "aarch64-elf-pauthabi-version"];
  verifier.run(
    check,
    flags.has(platform) === flags.has(version),
    `either both or no '${platform}' and '${version}' module flags must be present`,
  );
  for (const requirement of requirements) verifier.run(checkRequirement, requirement, flags);
}

function checkStringList({ module }: Verifier, name: string): void {
  for (const entry of module.namedMetadata.get(name) ?? []) {
    check(entry.operands.length === 1, `incorrect number of operands in ${name} metadata`, entry);
    check(
      entry.stringAt(0) !== undefined,
      `invalid value for ${name} metadata entry operand(the operand should be a string)`,
      entry.operands[0],
    );
  }
}

function checkErrnoTags(verifier: Verifier): void {
  const tags = verifier.module.namedMetadata.get("llvm.errno.tbaa");
  check(tags?.length !== 0, "llvm.errno.tbaa must have at least one operand");
  for (const tag of tags ?? []) verifier.run(checkAccessTag, verifier, undefined, tag);
}

function checkUnitsAreListed({ module, compileUnits }: Verifier): void {
  const listed = new Set(module.namedMetadata.get("llvm.dbg.cu"));
  for (const unit of compileUnits)
    checkDebugInfo(listed.has(unit), "DICompileUnit not listed in llvm.dbg.cu", unit);
}

export function checkModuleMetadata(verifier: Verifier): void {
  const { namedMetadata } = verifier.module;
  for (const [name, nodes] of namedMetadata) verifier.run(checkNamedNode, verifier, name, nodes);
  checkFlags(verifier);
  for (const name of ["llvm.ident", "llvm.commandline"]) verifier.run(checkStringList, verifier, name);
  verifier.run(checkErrnoTags, verifier);
  // With one context for many modules, as when types are merged by name, a unit may belong to another.
  if (!verifier.module.context.mergesDebugTypes) verifier.run(checkUnitsAreListed, verifier);
}
