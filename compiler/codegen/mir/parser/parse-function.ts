import { parseNodeDefinition } from "../../../ir/parser/parse-metadata.ts";
import { UnsupportedError } from "../../../passes/pass.ts";
import type { StackObject } from "../frame.ts";
import {
  debugInfoFields,
  frameFields,
  functionFlags,
  laterFunctionFlags,
  unusedLists,
} from "../function-fields.ts";
import type { MachineFunction } from "../function.ts";
import type { PhysicalRegister } from "../registers.ts";
import { readFields } from "../yaml-fields.ts";
import { Cursor } from "./cursor.ts";
import { defineBlocks, parseBlock } from "./parse-body.ts";
import { declareRegister } from "./parse-operand.ts";
import { Scope } from "./scope.ts";
import { YamlNode, type YamlDocument } from "./yaml-reader.ts";

/** Faults that have no one place in the file. */
export class MirError extends Error {
  readonly messages: readonly string[];

  constructor(...messages: string[]) {
    super(messages.join("\n"));
    this.messages = messages;
  }
}

const itemsOf = (root: YamlNode, key: string): YamlNode[] => root.field(key)?.items() ?? [];

function filled(node: YamlNode, key: string): YamlNode | undefined {
  const field = node.field(key);
  return field?.string() ? field : undefined;
}

function readRegisters(root: YamlNode, scope: Scope): void {
  for (const entry of itemsOf(root, "registers")) {
    const id = entry.required("id");
    const register = scope.virtualRegister(String(id.number()));
    if (scope.declared.has(register)) id.fail(`redefinition of virtual register '%${id.number()}'`);
    const name = entry.required("class");
    if (declareRegister(scope, register, name.string()))
      name.fail(`use of undefined register class or register bank '${name.string()}'`);
    register.preferred = filled(entry, "preferred-register")?.register(true);
    register.flags = itemsOf(entry, "flags").map((flag) =>
      scope.knows("register-flag", flag.string())
        ? flag.string()
        : flag.fail(`use of undefined register flag '${flag.string()}'`),
    );
  }
  for (const entry of itemsOf(root, "liveins")) {
    const register = entry.required("reg").register() as PhysicalRegister;
    const field = filled(entry, "virtual-reg");
    const copy = field?.register(true);
    scope.fn.liveIns.set(
      register,
      copy?.kind === "physical" ? field?.fail("expected a virtual register") : copy,
    );
  }
  scope.fn.calleeSaved = root
    .field("calleeSavedRegisters")
    ?.items()
    .map((item) => item.register() as PhysicalRegister);
}

function readChoice<Choice extends string>(field: YamlNode | undefined, choices: readonly Choice[]): Choice {
  if (!field) return choices[0];
  return choices.find((choice) => choice === field.string()) ?? field.reject("unknown enumerated scalar");
}

function readStackObject(entry: YamlNode, scope: Scope, fixed: boolean): void {
  const { frame, ir } = scope.fn;
  const type = readChoice<StackObject["type"]>(entry.field("type"), [
    "default",
    "spill-slot",
    "variable-sized",
  ]);
  const size =
    (fixed || type === "variable-sized" ? entry.field("size") : entry.required("size"))?.number() ?? 0;
  const align = entry.field("alignment")?.number() || 1;
  const name = fixed ? undefined : filled(entry, "name");
  const alloca = name && ir.locals.get(name.string());
  if (name && alloca?.kind !== "alloca")
    name.fail(`alloca instruction named '${name.string()}' isn't defined in the function '${ir.name}'`);
  const debugFields = debugInfoFields.map((key) => filled(entry, key));
  const details = {
    type,
    offset: entry.field("offset")?.number() ?? 0,
    stackId: readChoice(entry.field("stack-id"), ["default", "sgpr-spill", "noalloc"]),
    alloca: alloca?.kind === "alloca" ? alloca : undefined,
    isImmutable: entry.field("isImmutable")?.boolean(),
    isAliased: entry.field("isAliased")?.boolean(),
    calleeSaved: filled(entry, "callee-saved-register")?.register() as PhysicalRegister | undefined,
    isRestored: entry.field("callee-saved-restored")?.boolean(),
    localOffset: entry.field("local-offset")?.number(),
    debugInfo: debugFields.flatMap((field) => (field ? [scope.node(field.cursor)] : [])),
  };
  const id = entry.required("id");
  const objects = fixed ? scope.fixedStack : scope.stack;
  if (objects.has(id.number()))
    id.fail(
      `redefinition of ${fixed ? "fixed stack object '%fixed-" : "stack object '%"}stack.${id.number()}'`,
    );
  objects.set(
    id.number(),
    fixed ? frame.addFixedObject(size, align, details) : frame.addObject(size, align, details),
  );
}

function readFrame(root: YamlNode, scope: Scope): void {
  const { frame } = scope.fn;
  Object.assign(frame, readFields(root.field("frameInfo"), frameFields));
  frame.maxAlignment ||= 1;
  for (const entry of itemsOf(root, "fixedStack")) readStackObject(entry, scope, true);
  for (const entry of itemsOf(root, "stack")) readStackObject(entry, scope, false);
  if (frame.objects.some((object) => object.calleeSaved)) frame.isCalleeSavedInfoValid = true;
}

function readMachineMetadata(root: YamlNode, scope: Scope): void {
  const definitions = itemsOf(root, "machineMetadataNodes");
  for (const definition of definitions) parseNodeDefinition(scope.irAt(definition.offset));
  if (definitions.length > 0) scope.irAt(0).nodes.checkAllDefined();
}

function checkRegisters({ fn, virtualRegisters, declared }: Scope): void {
  const byName = [...virtualRegisters].toSorted(
    ([, a], [, b]) => Number(a.name !== "") - Number(b.name !== ""),
  );
  const messages = byName.flatMap(([key, register]) => {
    const { registerClass, type } = register;
    const subject = `virtual register ${key} in function '${fn.name}'`;
    if (!declared.has(register) && !type) return [`Cannot determine class/bank of ${subject}`];
    return registerClass?.allocatable === false
      ? [`Cannot use non-allocatable class '${registerClass.name}' for ${subject}`]
      : [];
  });
  if (messages.length > 0) throw new MirError(...messages);
}

function hasSingleDefinitions(fn: MachineFunction): boolean {
  return fn.instructions.every((instruction) =>
    instruction.registerOperands.every(
      ({ isDef, register, subRegister }) =>
        !isDef || register.kind === "physical" || (register.definition === instruction && !subRegister),
    ),
  );
}

function readProperties(root: YamlNode, fn: MachineFunction): void {
  const properties = [
    [
      "noPhis",
      "NoPhi",
      !fn.instructions.some((instruction) => instruction.isPhi),
      "contains at least one PHI",
    ],
    ["isSSA", "IsSSA", hasSingleDefinitions(fn), "is not valid SSA"],
    ["noVRegs", "NoVRegs", fn.virtualRegisters.length === 0, "contains virtual registers"],
  ] as const;
  for (const [key, title, holds, otherwise] of properties) {
    fn[key] = root.field(key)?.boolean() ?? holds;
    if (fn[key] && !holds) throw new MirError(`${fn.name} has explicit property ${title}, but ${otherwise}`);
  }
  root.field("hasFakeUses")?.boolean();
}

function readBody(document: YamlDocument, scope: Scope): void {
  document.root.field("body");
  if (!document.body) return;
  const cursor = new Cursor(document.source, document.body.start, document.body.end);
  for (const [block, start] of defineBlocks(cursor, scope)) {
    cursor.seek(start);
    parseBlock(cursor, scope, block);
  }
}

function refuseUnusedFields(root: YamlNode): void {
  const used =
    [...unusedLists, "calledGlobals"].find((key) => itemsOf(root, key).length > 0) ??
    (root.field("jumpTable") && "jumpTable");
  if (used) throw new UnsupportedError(`'${used}' in MIR`, { sourceOffset: root.required(used).offset });
}

/** Fills a new machine function from its document. */
export function parseFunction(document: YamlDocument, fn: MachineFunction): void {
  const { root } = document;
  const scope = (document.scope = new Scope(fn, document.source));
  fn.alignment = root.field("alignment")?.number() || 1;
  Object.assign(fn, readFields(root, { ...functionFlags, ...laterFunctionFlags }));
  refuseUnusedFields(root);
  readRegisters(root, scope);
  readMachineMetadata(root, scope);
  readFrame(root, scope);
  readBody(document, scope);
  checkRegisters(scope);
  fn.info?.read(root.field("machineFunctionInfo") ?? new YamlNode(document, null, 0));
  readProperties(root, fn);
  document.checkAllRead();
  // The function's own nodes end with it.
  scope.irParser?.nodes.forgetNumbers();
}
