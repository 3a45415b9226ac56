import { blockAddress } from "../../../ir/compound-constants.ts";
import { lookupIntrinsic } from "../../../ir/intrinsics.ts";
import { floatPredicates, integerPredicates } from "../../../ir/opcodes.ts";
import { parseTypedConstant } from "../../../ir/parser/parse-value.ts";
import { pointer, scalar, vector, type LowLevelType } from "../low-level-type.ts";
import { immediate, RegisterOperand, State, type Operand } from "../operands.ts";
import type { VirtualRegister } from "../registers.ts";
import type { Cursor } from "./cursor.ts";
import type { Scope } from "./scope.ts";

const stateWords = new Map([
  ["implicit", State.implicit],
  ["implicit-def", State.implicit | State.def],
  ["def", State.def],
  ["dead", State.dead],
  ["killed", State.killed],
  ["undef", State.undef],
  ["internal", State.internal],
  ["early-clobber", State.earlyClobber],
  ["debug-use", State.debug],
  ["renamable", State.renamable],
]);

const otherPercentNames = [
  "%bb.",
  "%stack.",
  "%fixed-stack.",
  "%subreg.",
  "%ir.",
  "%ir-block.",
  "%const.",
  "%jump-table.",
];

function atRegisterName(cursor: Cursor): boolean {
  if (cursor.at("%")) return !otherPercentNames.some((prefix) => cursor.at(prefix));
  return cursor.at("$") || cursor.word === "_";
}

export function atRegister(cursor: Cursor): boolean {
  return atRegisterName(cursor) || stateWords.has(cursor.word);
}

function parseElementType(cursor: Cursor, scope: Scope, message: string): LowLevelType {
  const [, kind, digits] = cursor.match(/([sp])(\d+)/y) ?? cursor.fail(message);
  const number = Number(digits);
  return kind === "s" ? scalar(number) : pointer(number, scope.module.dataLayout.pointerBits(number));
}

export function parseLowLevelType(cursor: Cursor, scope: Scope): LowLevelType {
  if (!cursor.accept("<")) {
    const expected = "sN, pA, <M x sN>, <M x pA>, <vscale x M x sN>, or <vscale x M x pA>";
    return parseElementType(cursor, scope, `expected ${expected} for GlobalISel type`);
  }
  const message = "expected <M x sN> or <M x pA> for vector type";
  const length = Number(cursor.unsigned(message));
  if (length === 0 || length > 0xffff) cursor.fail("invalid number of vector elements");
  cursor.expect("x", message);
  const element = parseElementType(cursor, scope, message);
  cursor.expect(">", message);
  return vector(length, element);
}

/** Gives a register the class or bank with this name. It returns the complaint, if there is one. */
export function declareRegister(scope: Scope, register: VirtualRegister, name: string): string | undefined {
  const registerClass = scope.fn.machine.registerClass?.(name);
  const bank = scope.knows("bank", name) ? name : undefined;
  if (!registerClass && !bank && name !== "_") return `'${name}' is not a register class or register bank`;
  if (scope.declared.has(register)) {
    if (registerClass && !register.registerClass) return "register class specification on generic register";
    if (!registerClass && register.registerClass) return "register bank specification on normal register";
    if (register.registerClass !== registerClass)
      return `conflicting register classes, previously: ${register.registerClass?.name}`;
    if (register.bank !== bank) return "conflicting generic register banks";
  }
  scope.declared.add(register);
  register.registerClass = registerClass;
  register.bank = bank;
  return undefined;
}

function parseState(cursor: Cursor, isDef: boolean): number {
  let state = isDef ? State.def : 0;
  for (let bits = stateWords.get(cursor.word); bits !== undefined; bits = stateWords.get(cursor.word)) {
    if ((state | bits) === state) cursor.fail(`duplicate '${cursor.word}' register flag`);
    state |= bits;
    cursor.takeWord();
  }
  if (!atRegisterName(cursor)) cursor.fail("expected a register after register flags");
  return state;
}

function parseSubRegister(cursor: Cursor, scope: Scope): string {
  const name = cursor.word || cursor.fail("expected a subregister index after '.'");
  if (!scope.knows("subregister", name)) cursor.fail(`use of unknown subregister index '${name}'`);
  return cursor.takeWord();
}

function parseTieOrType(cursor: Cursor, scope: Scope, operand: RegisterOperand): void {
  const { register } = operand;
  if (!operand.isDef && cursor.acceptWord("tied-def")) {
    operand.tiedTo = Number(cursor.unsigned("expected an integer literal after 'tied-def'"));
  } else {
    if (register.kind === "physical") cursor.fail("unexpected type on physical register");
    const type = parseLowLevelType(cursor, scope);
    if (register.type && register.type !== type)
      cursor.fail("inconsistent type for generic virtual register");
    register.type = type;
  }
  cursor.expect(")");
}

export function parseRegisterOperand(cursor: Cursor, scope: Scope, isDef = false): RegisterOperand {
  const state = parseState(cursor, isDef);
  const register = scope.register(cursor);
  const operand = new RegisterOperand(register, state);
  if (cursor.accept(".")) {
    operand.subRegister = parseSubRegister(cursor, scope);
    if (register.kind === "physical") cursor.fail("subregister index expects a virtual register");
  }
  if (cursor.at(":") && !cursor.at("::")) {
    if (register.kind === "physical") cursor.fail("register class specification expects a virtual register");
    cursor.accept(":");
    const complaint = declareRegister(
      scope,
      register,
      cursor.word || cursor.fail("expected a register class or register bank name"),
    );
    if (complaint) cursor.fail(complaint);
    cursor.takeWord();
  }
  if (cursor.accept("(")) parseTieOrType(cursor, scope, operand);
  else if (
    operand.isDef &&
    register.kind === "virtual" &&
    scope.declared.has(register) &&
    !register.registerClass &&
    !register.type
  ) {
    cursor.fail("generic virtual registers must have a type");
  }
  if (operand.isDef && operand.has(State.killed)) cursor.fail("cannot have a killed def operand");
  if (!operand.isDef && operand.has(State.dead)) cursor.fail("cannot have a dead use operand");
  return operand;
}

function parseImmediate(cursor: Cursor): Operand {
  const start = cursor.position;
  const value = cursor.integer("expected a machine operand");
  if (value >= 1n << 64n || value < -(1n << 63n))
    cursor.fail("integer literal is too large to be an immediate operand", start);
  return immediate(BigInt.asIntN(64, value));
}

function parseTypedLiteral(cursor: Cursor, scope: Scope): Operand {
  const start = cursor.position;
  const value = scope.ir(cursor, /\w+\s+[-+\w.]+/y, parseTypedConstant);
  if (value.kind === "int") return { kind: "integer", bits: value.type.bits, value: value.signedValue };
  return value.kind === "float"
    ? { kind: "float", value }
    : cursor.fail("expected an integer or floating point literal", start);
}

function parseIntrinsic(cursor: Cursor): Operand {
  cursor.expect("@", "expected syntax intrinsic(@llvm.whatever)");
  const name = cursor.name();
  if (!cursor.at(")")) cursor.fail("expected ')' to terminate intrinsic name");
  return { kind: "intrinsic", name: lookupIntrinsic(name)?.name ?? cursor.fail("unknown intrinsic name") };
}

function parsePredicate(cursor: Cursor, kind: "intpred" | "floatpred"): Operand {
  const known: readonly string[] = kind === "intpred" ? integerPredicates : floatPredicates;
  if (!known.includes(cursor.word))
    cursor.fail(`invalid ${kind === "intpred" ? "integer" : "floating-point"} predicate`);
  return { kind, name: cursor.takeWord() };
}

function parseTargetIndex(cursor: Cursor, scope: Scope): Operand {
  const name = cursor.word || cursor.fail("expected the name of the target index");
  if (!scope.knows("target-index", name)) cursor.fail(`use of undefined target index '${name}'`);
  return { kind: "target-index", name: cursor.takeWord(), offset: 0n };
}

function parseBlockAddress(cursor: Cursor, scope: Scope): Operand {
  const owner = scope.global(cursor);
  if (owner.kind !== "function") cursor.fail("expected an IR function reference");
  cursor.expect(",");
  cursor.expect("%ir-block.", "expected an IR block reference");
  const name = cursor.name();
  const block = owner.locals.get(name);
  if (block?.kind !== "block") cursor.fail(`use of undefined IR block '%ir-block.${name}'`);
  return { kind: "blockaddress", address: blockAddress(block), offset: 0n };
}

function parseLaneMask(cursor: Cursor): Operand {
  return { kind: "lanemask", lanes: cursor.unsigned("expected a valid lane mask value") };
}

/** The operands of the form `keyword(…)`, each with the parser of what is between the parentheses. */
const parenthesised = new Map<string, (cursor: Cursor, scope: Scope) => Operand>([
  ["intrinsic", parseIntrinsic],
  ["intpred", (cursor) => parsePredicate(cursor, "intpred")],
  ["floatpred", (cursor) => parsePredicate(cursor, "floatpred")],
  ["target-index", parseTargetIndex],
  ["blockaddress", parseBlockAddress],
  ["lanemask", parseLaneMask],
  [
    "shufflemask",
    (cursor) => ({
      kind: "shufflemask",
      lanes: cursor.list(() =>
        cursor.acceptWord("undef") ? -1 : Number(cursor.integer("expected integer constant")),
      ),
    }),
  ],
  [
    "CustomRegMask",
    (cursor, scope) => ({
      kind: "mask",
      name: "",
      preserved: cursor.at(")") ? [] : cursor.list(() => scope.physicalRegister(cursor)),
    }),
  ],
]);

function parseWordOperand(cursor: Cursor, scope: Scope): Operand {
  const { word } = cursor;
  const parseInner = parenthesised.get(word);
  if (parseInner) {
    cursor.accept(word);
    cursor.expect("(");
    const operand = parseInner(cursor, scope);
    cursor.expect(")");
    return "offset" in operand ? { ...operand, offset: cursor.offset() } : operand;
  }
  if (scope.knows("mask", word)) return { kind: "mask", name: cursor.takeWord() };
  if (/^(i\d+|half|bfloat|float|double|x86_fp80|fp128|ppc_fp128)$/.test(word))
    return parseTypedLiteral(cursor, scope);
  return cursor.fail("expected a machine operand");
}

function parsePlainOperand(cursor: Cursor, scope: Scope): Operand {
  if (atRegister(cursor)) return parseRegisterOperand(cursor, scope);
  if (cursor.atNumber) return parseImmediate(cursor);
  if (cursor.at("%bb.")) return { kind: "block", block: scope.block(cursor) };
  if (cursor.at("%stack.") || cursor.at("%fixed-stack."))
    return { kind: "stack", object: scope.stackObject(cursor) };
  if (cursor.at("@")) return { kind: "global", global: scope.global(cursor), offset: cursor.offset() };
  if (cursor.accept("&")) return { kind: "symbol", name: cursor.name(), offset: cursor.offset() };
  if (cursor.at("!")) return { kind: "metadata", node: scope.node(cursor) };
  if (cursor.accept("%subreg.")) {
    if (!scope.knows("subregister", cursor.word)) cursor.fail(`unknown subregister index '${cursor.word}'`);
    return { kind: "subregister", name: cursor.takeWord() };
  }
  if (!cursor.accept("<mcsymbol ")) return parseWordOperand(cursor, scope);
  const name = cursor.name();
  cursor.expect(">", "expected the '<mcsymbol ...' to be closed by a '>'");
  return { kind: "label", name, offset: cursor.offset() };
}

export function parseOperand(cursor: Cursor, scope: Scope): Operand {
  if (!cursor.acceptWord("target-flags")) return parsePlainOperand(cursor, scope);
  cursor.expect("(");
  const targetFlags = cursor.word || cursor.fail("expected the name of the target flag");
  if (!scope.knows("operand-flag", targetFlags)) cursor.fail(`use of undefined target flag '${targetFlags}'`);
  cursor.takeWord();
  cursor.expect(")");
  const start = cursor.position;
  const operand = parsePlainOperand(cursor, scope);
  if (operand.kind === "register") cursor.fail("register operands can't have target flags", start);
  return "offset" in operand || operand.kind === "block" ? { ...operand, targetFlags } : operand;
}
