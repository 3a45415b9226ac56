// Convergence control tokens: who makes them, and how their uses nest in each other and in cycles.
import { loopsOf, reversePostOrder, successorsOf } from "../analysis/control-flow.ts";
import { stronglyConnectedComponents } from "../analysis/graph.ts";
import type { Loop } from "../analysis/loop-forest.ts";
import type { BasicBlock } from "../ir/basic-block.ts";
import type { IrFunction } from "../ir/function.ts";
import { CallInstruction } from "../ir/instructions/calls.ts";
import type { Value } from "../ir/value.ts";
import { FunctionFacts, type Verifier } from "./verifier.ts";
import { check, Violation } from "./violation.ts";

const prefix = "llvm.experimental.convergence.";

/** `entry`, `anchor` or `loop`, for a call that makes a token. */
export function convergenceRole(value: Value): string | undefined {
  return value instanceof CallInstruction && value.intrinsic?.startsWith(prefix)
    ? value.intrinsic.slice(prefix.length)
    : undefined;
}

function tokenUsedBy(call: CallInstruction): CallInstruction | undefined {
  const bundles = call.bundles.filter(({ tag }) => tag === "convergencectrl");
  if (bundles.length === 0) return undefined;
  check(bundles.length === 1, "The 'convergencectrl' bundle can occur at most once on a call", call);
  const { inputs } = bundles[0];
  check(
    inputs.length === 1 && inputs[0].type.kind === "token",
    "The 'convergencectrl' bundle requires exactly one token use.",
    call,
  );
  const [token] = inputs;
  check(
    token instanceof CallInstruction && convergenceRole(token),
    "Convergence control tokens can only be produced by calls to the convergence control intrinsics.",
    token,
    call,
  );
  return token;
}

function callsIn(block: BasicBlock): CallInstruction[] {
  return [...block].filter((instruction) => instruction instanceof CallInstruction);
}

/** The token that each call uses, for those whose bundle is well formed. */
type Tokens = Map<CallInstruction, CallInstruction>;

interface Progress {
  readonly tokens: Tokens;
  /** Whether the block has had a convergent operation. */
  followsConvergent: boolean;
  /** Whether the function's first convergent operation had to do with tokens. */
  isControlled?: boolean;
}

function checkPlacement(call: CallInstruction, progress: Progress): void {
  const { followsConvergent } = progress;
  const [role, token] = [convergenceRole(call), tokenUsedBy(call)];
  if (token) progress.tokens.set(call, token);
  if (role === "entry") {
    check(
      call.function.attributes.has("convergent"),
      "Entry intrinsic can occur only in a convergent function.",
      call,
    );
    check(call.parent.isEntry, "Entry intrinsic can occur only in the entry block.", call);
    check(
      !followsConvergent,
      "Entry intrinsic cannot be preceded by a convergent operation in the same basic block.",
      call,
    );
  }
  if (role === "loop") {
    check(token, "Loop intrinsic must have a convergencectrl token operand.", call);
    check(
      !followsConvergent,
      "Loop intrinsic cannot be preceded by a convergent operation in the same basic block.",
      call,
    );
  } else if (role)
    check(!token, "Entry or anchor intrinsic cannot have a convergencectrl token operand.", call);
  const isControlled = Boolean(role ?? token);
  progress.followsConvergent ||= call.hasAttribute("convergent");
  if (isControlled || call.hasAttribute("convergent"))
    check(
      (progress.isControlled ??= isControlled) === isControlled,
      "Cannot mix controlled and uncontrolled convergence in the same function.",
      call,
    );
}

/** Using a token ends the regions of all that were made after it. */
function checkNesting(facts: FunctionFacts, tokens: Tokens): void {
  const liveAtStart = new Map<BasicBlock, CallInstruction[]>();
  for (const block of reversePostOrder(facts.owner)) {
    const live = liveAtStart.get(block) ?? [];
    for (const call of callsIn(block)) {
      const token = tokens.get(call);
      if (token) {
        check(live.includes(token), "Convergence region is not well-nested.", token, call);
        live.length = live.indexOf(token) + 1;
      }
      if (convergenceRole(call)) live.push(call);
    }
    for (const successor of block.successors) {
      const candidates =
        liveAtStart.get(successor) ??
        live.filter((token) => facts.dominators.strictlyDominates(token.parent, successor));
      liveAtStart.set(
        successor,
        candidates.filter((token) => live.includes(token)),
      );
    }
  }
}

/** A token enters a cycle only through one `loop` call in the cycle's header. */
function checkCycles({ owner, dominators }: FunctionFacts, tokens: Tokens): void {
  const loops = loopsOf(dominators);
  const hearts = new Set<Loop<BasicBlock>>();
  for (const component of stronglyConnectedComponents(owner.entry, successorsOf)) {
    for (const call of component.flatMap(callsIn)) {
      const home = tokens.get(call)?.parent;
      let loop = loops.loopOf(call.parent);
      if (!home || (loop ? loop.contains(home) : component.length === 1 || component.includes(home)))
        continue;
      check(
        convergenceRole(call) === "loop",
        "Convergence token used by an instruction other than llvm.experimental.convergence.loop in a cycle that does not contain the token's definition.",
        call,
      );
      while (loop?.parent && !loop.parent.contains(home)) loop = loop.parent;
      check(
        loop?.header === call.parent,
        "Cycle heart must dominate all blocks in the cycle.",
        call,
        call.parent,
      );
      check(
        !hearts.has(loop),
        "Two static convergence token uses in a cycle that does not contain either token's definition.",
        call,
      );
      hearts.add(loop);
    }
  }
}

/** The first use of a token that a change of control flow has put out of place. */
export function misplacedTokenUse(owner: IrFunction): CallInstruction | undefined {
  const tokens: Tokens = new Map();
  try {
    for (const call of [...owner.blocks].flatMap(callsIn)) {
      const token = tokenUsedBy(call);
      if (token) tokens.set(call, token);
    }
    if (tokens.size === 0) return undefined;
    const facts = new FunctionFacts(owner);
    checkNesting(facts, tokens);
    checkCycles(facts, tokens);
    return undefined;
  } catch (error) {
    if (!(error instanceof Violation)) throw error;
    return error.subjects.findLast((subject) => subject instanceof CallInstruction);
  }
}

export function checkConvergence(verifier: Verifier, facts: FunctionFacts): void {
  const progress: Progress = { tokens: new Map(), followsConvergent: false };
  for (const block of facts.owner.blocks) {
    progress.followsConvergent = false;
    for (const call of callsIn(block)) verifier.run(checkPlacement, call, progress);
  }
  if (verifier.run(checkNesting, facts, progress.tokens)) verifier.run(checkCycles, facts, progress.tokens);
}
