import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { Value } from "../ir/value.ts";
import { isCallTo } from "./intrinsics/identify.ts";
import type { FunctionFacts } from "./verifier.ts";
import { check } from "./violation.ts";

type Rule = (inputs: readonly Value[], call: CallInstruction) => void;

function checkAttachedCall(inputs: readonly Value[], call: CallInstruction): void {
  check(
    call.type.kind === "pointer" || (call.type.kind === "void" && call.hasAttribute("noreturn")),
    'a call with operand bundle "clang.arc.attachedcall" must call a function returning a pointer or a non-returning function that has a void return type',
    call,
  );
  check(
    inputs.length === 1 && inputs[0].kind === "function",
    'operand bundle "clang.arc.attachedcall" requires one function as an argument',
    call,
  );
  check(
    /^(llvm\.objc\.|objc_)(retain|claim|unsafeClaim)AutoreleasedReturnValue$/.test(inputs[0].name),
    "invalid function argument",
    call,
  );
}

/** The tags that a call may have only once, each with how messages name it and what it asks of its inputs. */
const singleBundles = new Map<string, readonly [string, Rule?]>(
  Object.entries<readonly [string, Rule?]>({
    deopt: ["deopt"],
    "gc-transition": ["gc-transition"],
    "gc-live": ["gc-live"],
    "clang.arc.attachedcall": ['"clang.arc.attachedcall"', checkAttachedCall],
    cfguardtarget: [
      "CFGuardTarget",
      (inputs, call) => check(inputs.length === 1, "Expected exactly one cfguardtarget bundle operand", call),
    ],
    funclet: [
      "funclet",
      (inputs, call) => {
        check(inputs.length === 1, "Expected exactly one funclet bundle operand", call);
        check(
          inputs[0].kind === "catchpad" || inputs[0].kind === "cleanuppad",
          "Funclet bundle operands should correspond to a FuncletPadInst",
          call,
        );
      },
    ],
    ptrauth: [
      "ptrauth",
      (inputs, call) => {
        check(inputs.length === 2, "Expected exactly two ptrauth bundle operands", call);
        check(
          inputs[0].kind === "int" && inputs[0].type.bits === 32,
          "Ptrauth bundle key operand must be an i32 constant",
          call,
        );
        check(
          inputs[1].type === call.context.i64,
          "Ptrauth bundle discriminator operand must be an i64",
          call,
        );
      },
    ],
    kcfi: [
      "kcfi",
      (inputs, call) => {
        check(inputs.length === 1, "Expected exactly one kcfi bundle operand", call);
        check(
          inputs[0].kind === "int" && inputs[0].type.bits === 32,
          "Kcfi bundle operand must be an i32 constant",
          call,
        );
      },
    ],
    preallocated: [
      "preallocated",
      (inputs, call) => {
        check(inputs.length === 1, "Expected exactly one preallocated bundle operand", call);
        check(
          isCallTo(inputs[0], "llvm.call.preallocated.setup"),
          '"preallocated" argument must be a token from llvm.call.preallocated.setup',
          call,
        );
      },
    ],
  }),
);

export function checkBundles(facts: FunctionFacts, call: CallInstruction): void {
  const { bundles } = call;
  if (bundles.length === 0) return;
  const seen = new Set<string>();
  for (const { tag, inputs } of bundles) {
    if (tag === "convergencectrl") facts.usesConvergenceTokens = true;
    const [name, rule] = singleBundles.get(tag) ?? [];
    check(!name || !seen.has(tag), `Multiple ${name} operand bundles`, call);
    seen.add(tag);
    rule?.(inputs, call);
  }
  check(!call.calledFunction || !call.bundle("ptrauth"), "Direct call cannot have a ptrauth bundle", call);
}
