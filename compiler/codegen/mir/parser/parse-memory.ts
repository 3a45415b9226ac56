import type { MetadataNode } from "../../../ir/metadata.ts";
import { atomicOrderings, type AtomicOrdering } from "../../../ir/opcodes.ts";
import { parseTypedConstant } from "../../../ir/parser/parse-value.ts";
import { alignmentAt, nextPowerOfTwo } from "../../../ir/sizes.ts";
import { scalar, type LowLevelType } from "../low-level-type.ts";
import { MemoryFlag, memoryMetadataKinds, type MemoryBase, type MemoryOperand } from "../operands.ts";
import type { Cursor } from "./cursor.ts";
import { parseLowLevelType } from "./parse-operand.ts";
import type { Scope } from "./scope.ts";

const qualifiers = ["volatile", "non-temporal", "dereferenceable", "invariant"] as const;
const pseudoValues = ["stack", "got", "jump-table", "constant-pool"];

function parseFlags(cursor: Cursor, scope: Scope): { flags: number; targetFlags: string[] } {
  let flags = 0;
  const targetFlags: string[] = [];
  for (;;) {
    const start = cursor.position;
    const qualifier = qualifiers.find((word) => cursor.acceptWord(word));
    if (qualifier) {
      if (flags & MemoryFlag[qualifier]) cursor.fail(`duplicate '${qualifier}' memory operand flag`, start);
      flags |= MemoryFlag[qualifier];
    } else if (cursor.at('"')) {
      const name = cursor.name();
      if (!scope.knows("memory-flag", name)) cursor.fail(`use of undefined target MMO flag '${name}'`, start);
      targetFlags.push(name);
    } else break;
  }
  const access =
    (cursor.acceptWord("load") ? MemoryFlag.load : 0) | (cursor.acceptWord("store") ? MemoryFlag.store : 0);
  if (access === 0) cursor.fail("expected 'load' or 'store' memory operation");
  return { flags: flags | access, targetFlags };
}

function parseSyncScope(cursor: Cursor): string {
  if (!cursor.acceptWord("syncscope")) return "";
  cursor.expect("(", "expected '(' in syncscope");
  if (!cursor.at('"')) cursor.fail("expected string constant");
  const name = cursor.name();
  cursor.expect(")", "expected ')' in syncscope");
  return name;
}

function parseOrdering(cursor: Cursor): AtomicOrdering | undefined {
  if (cursor.word === "" || cursor.word === "unknown-size") return undefined;
  return (
    atomicOrderings.find((word) => cursor.acceptWord(word)) ??
    cursor.fail("expected an atomic scope, ordering or a size specification")
  );
}

function parseSize(cursor: Cursor, scope: Scope): LowLevelType | undefined {
  if (cursor.acceptWord("unknown-size")) return undefined;
  if (cursor.atNumber) return scalar(8 * Number(cursor.unsigned()));
  cursor.expect(
    "(",
    "expected memory LLT, the size integer literal or 'unknown-size' after memory operation",
  );
  const type = parseLowLevelType(cursor, scope);
  cursor.expect(")");
  return type;
}

function parseBase(cursor: Cursor, scope: Scope): MemoryBase | undefined {
  if (cursor.acceptWord("unknown-address")) return undefined;
  if (pseudoValues.includes(cursor.word)) return { kind: "pseudo", name: cursor.takeWord() };
  const spelled = cursor.match(/(?:custom "|call-entry [@&]"?)[-\w.$]+"?/y);
  if (spelled) return { kind: "pseudo", name: spelled[0] };
  if (cursor.at("%stack.") || cursor.at("%fixed-stack."))
    return { kind: "stack", object: scope.stackObject(cursor) };
  const start = cursor.position;
  let value;
  if (cursor.at("@")) value = scope.global(cursor);
  else if (cursor.accept("`")) value = scope.ir(cursor, /[^`\n]*`/y, parseTypedConstant);
  else value = cursor.at("%ir.") ? scope.localValue(cursor) : cursor.fail("expected an IR value reference");
  if (value.type.kind !== "pointer") cursor.fail("expected a pointer IR value", start);
  return { kind: "value", value };
}

export function parseAlignment(cursor: Cursor, keyword: string): number {
  const start = cursor.position;
  const align = Number(cursor.unsigned(`expected an integer literal after '${keyword}'`));
  if (!Number.isInteger(Math.log2(align)))
    cursor.fail(`expected a power-of-2 literal after '${keyword}'`, start);
  return align;
}

function addressSpaceOf(base: MemoryBase | undefined, scope: Scope): number {
  if (!base) return 0;
  if (base.kind === "value") return base.value.type.kind === "pointer" ? base.value.type.addressSpace : 0;
  return scope.fn.machine.addressSpaceOf?.(base.kind === "stack" ? "stack" : base.name) ?? 0;
}

export function parseMemoryOperand(cursor: Cursor, scope: Scope): MemoryOperand {
  cursor.expect("(");
  const { flags, targetFlags } = parseFlags(cursor, scope);
  const atomicity = {
    syncScope: parseSyncScope(cursor),
    ordering: parseOrdering(cursor),
    failureOrdering: parseOrdering(cursor),
  };
  const type = parseSize(cursor, scope);
  const preposition = flags & MemoryFlag.store ? (flags & MemoryFlag.load ? "on" : "into") : "from";
  if (cursor.word && cursor.word !== preposition) cursor.fail(`expected '${preposition}'`);
  const base = cursor.acceptWord(preposition) ? parseBase(cursor, scope) : undefined;
  const offset = Number(cursor.offset());
  let baseAlign = nextPowerOfTwo(type?.bytes ?? 1);
  let addressSpace = addressSpaceOf(base, scope);
  const metadata: [string, MetadataNode][] = [];
  while (cursor.accept(",")) {
    const kind = memoryMetadataKinds.findLast((name) => cursor.at(`!${name}`));
    if (cursor.acceptWord("align")) {
      baseAlign = parseAlignment(cursor, "align");
      if (alignmentAt(baseAlign, offset) !== baseAlign)
        cursor.fail("specified alignment is more aligned than offset");
    } else if (cursor.acceptWord("basealign")) baseAlign = parseAlignment(cursor, "basealign");
    else if (cursor.acceptWord("addrspace"))
      addressSpace = Number(cursor.unsigned("expected an integer literal after 'addrspace'"));
    else if (kind && cursor.accept(`!${kind}`)) metadata.push([kind, scope.node(cursor)]);
    else
      cursor.fail(
        "expected 'align' or '!tbaa' or '!alias.scope' or '!noalias' or '!range' or '!noalias.addrspace'",
      );
  }
  cursor.expect(")");
  return { flags, targetFlags, ...atomicity, type, base, offset, baseAlign, addressSpace, metadata };
}
