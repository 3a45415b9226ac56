import type { BasicBlock } from "../../../ir/basic-block.ts";
import type { MachineBlock } from "../function.ts";
import { certainty, guessSuccessors } from "../successors.ts";
import type { Cursor } from "./cursor.ts";
import { parseInstruction } from "./parse-instruction.ts";
import { parseAlignment } from "./parse-memory.ts";
import type { Scope } from "./scope.ts";

const blockLabel = /bb\.(\d+)(?:\.([-\w.$]+))?/y;
const plainAttribute =
  /machine-block-address-taken|landing-pad|inlineasm-br-indirect-target|ehfunclet-entry|ehscope-entry|(?:call-frame-size|ir-block-address-taken|bbsections|bb_id) [^,)]+/y;

function defineBlock(cursor: Cursor, scope: Scope): MachineBlock {
  const start = cursor.position;
  const [, number, name] =
    cursor.match(blockLabel) ?? cursor.fail("expected a basic block definition before instructions");
  let irBlock = name ? scope.fn.ir.locals.get(name) : undefined;
  if (name && irBlock?.kind !== "block")
    cursor.fail(`basic block '${name}' is not defined in the function '${scope.fn.name}'`, start);
  const attributes: string[] = [];
  if (cursor.accept("(")) {
    do {
      if (cursor.at("%ir-block.")) irBlock = scope.localValue(cursor) as BasicBlock;
      else if (cursor.acceptWord("align")) attributes.push(`align ${parseAlignment(cursor, "align")}`);
      else attributes.push(...(cursor.match(plainAttribute) ?? []));
    } while (cursor.accept(","));
    cursor.expect(")");
  }
  cursor.expect(":");
  if (scope.blocks.has(Number(number)))
    cursor.fail(`redefinition of machine basic block with id #${number}`, start);
  const block = scope.fn.addBlock(irBlock as BasicBlock | undefined);
  block.attributes = attributes;
  scope.blocks.set(Number(number), block);
  return block;
}

/** Makes every block, so that each can name later ones. It returns where the contents of each begin. */
export function defineBlocks(cursor: Cursor, scope: Scope): Map<MachineBlock, number> {
  const starts = new Map<MachineBlock, number>();
  for (cursor.skipBlankLines(); !cursor.atEnd;) {
    starts.set(defineBlock(cursor, scope), cursor.position);
    while (!cursor.atEnd && !cursor.at("bb.")) cursor.match(/[^\n]*\n?/y);
  }
  return starts;
}

function parseSuccessors(cursor: Cursor, scope: Scope, block: MachineBlock): void {
  cursor.list(() => {
    const successor = scope.block(cursor);
    block.addSuccessor(successor);
    if (!cursor.accept("(")) return;
    block.probabilities.set(successor, Number(cursor.unsigned("expected an integer literal after '('")));
    cursor.expect(")");
  });
}

function scaleProbabilities({ successors, probabilities }: MachineBlock): void {
  const total = [...probabilities.values()].reduce((sum, weight) => sum + weight, 0);
  if (total === 0) return probabilities.clear();
  for (const successor of successors)
    probabilities.set(successor, Math.round(((probabilities.get(successor) ?? 0) * certainty) / total));
}

function parseLiveIns(cursor: Cursor, scope: Scope, block: MachineBlock): void {
  cursor.list(() => {
    const register = scope.physicalRegister(cursor);
    block.liveIns.push(register);
    if (cursor.accept(":")) block.liveLanes.set(register, cursor.unsigned("expected a lane mask"));
  });
}

/** Returns whether the successors are listed. */
function parseLists(cursor: Cursor, scope: Scope, block: MachineBlock): boolean {
  let listsSuccessors = false;
  for (
    cursor.skipBlankLines();
    cursor.word === "successors" || cursor.word === "liveins";
    cursor.skipBlankLines()
  ) {
    const isSuccessors = cursor.takeWord() === "successors";
    listsSuccessors ||= isSuccessors;
    cursor.expect(":");
    if (!cursor.atLineEnd) (isSuccessors ? parseSuccessors : parseLiveIns)(cursor, scope, block);
    if (!cursor.atLineEnd) cursor.fail("expected line break at the end of a list");
  }
  scaleProbabilities(block);
  return listsSuccessors;
}

export function parseBlock(cursor: Cursor, scope: Scope, block: MachineBlock): void {
  const listsSuccessors = parseLists(cursor, scope, block);
  let isInBundle = false;
  for (; !cursor.atEnd && !cursor.at("bb."); cursor.skipBlankLines()) {
    if (cursor.at("}")) {
      if (!isInBundle) cursor.fail("extraneous closing brace ('}')");
      isInBundle = !cursor.accept("}");
      continue;
    }
    block.insert(parseInstruction(cursor, scope)).isBundled = isInBundle;
    if (cursor.at("{") && isInBundle) cursor.fail("nested instruction bundles are not allowed");
    isInBundle ||= cursor.accept("{");
  }
  if (isInBundle) cursor.fail("expected '}'");
  if (!listsSuccessors) for (const successor of guessSuccessors(block)) block.addSuccessor(successor);
}
