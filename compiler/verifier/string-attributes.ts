// The attributes in quotes whose values LLVM checks.
import { allocationKinds, type AttributeSet } from "../ir/attributes.ts";
import type { IrFunction } from "../ir/function.ts";
import type { CallInstruction } from "../ir/instructions/calls.ts";
import type { FunctionType } from "../ir/types.ts";
import type { Verifier } from "./verifier.ts";
import { check, fail } from "./violation.ts";

type Holder = IrFunction | CallInstruction;
type Rule = (value: string, name: string, holder: Holder, type: FunctionType) => void;

function matching(pattern: RegExp, showsHolder = true): Rule {
  return (value, name, holder) => {
    if (!pattern.test(value))
      fail(`invalid value for '${name}' attribute: ${value}`, showsHolder ? holder : undefined);
  };
}

const boolean = /^(true|false|)$/;
const denormalMode =
  /^(ieee|preserve-sign|positive-zero|dynamic|)(,(ieee|preserve-sign|positive-zero|dynamic|))?$/;

const unsigned: Rule = (value, name, holder) => {
  check(
    /^\d+$/.test(value) && Number(value) < 2 ** 32,
    `"${name}" takes an unsigned integer: ${value}`,
    holder,
  );
};

const zeroedVariant: Rule = (value, name, holder, type) => {
  check(value, `'${name}' must not be empty`);
  const variant = (holder.kind === "function" ? holder.parent : holder.module).getFunction(value);
  if (!variant) return;
  const family = holder.attributes.getString("alloc-family");
  check(
    family === undefined || variant.attributes.getString("alloc-family") === family,
    `'${name}' must name a function belonging to the same 'alloc-family'`,
  );
  check(
    (variant.attributes.get("allockind") ?? 0) & (1 << allocationKinds.indexOf("zeroed")),
    `'${name}' must name a function with 'allockind("zeroed")'`,
  );
  check(variant.valueType === type, `'${name}' must name a function with the same signature`);
};

/** `_ZGV`, an instruction set, a mask, a length, a letter for each parameter, and the scalar function. */
const vectorVariant: Rule = (value, _name, holder, type) => {
  const parameter = /[vu]|[lRLU](?:s\d+|n?\d*)/g;
  const match =
    /^_ZGV(?:_LLVM_|.)[MN](?:x|[1-9]\d*)((?:(?:[vu]|[lRLU](?:s\d+|n?\d*))(?:a\d+)?)+)_[^(]+(?:\(.+\))?$/.exec(
      value,
    );
  check(
    match?.[1].match(parameter)?.length === type.parameters.length,
    `invalid name for a VFABI variant: ${value}`,
    holder,
  );
};

const modularFormat: Rule = (value, name, holder, { parameters, variadic }) => {
  const parts = value.split(",");
  check(parts.length >= 5, `${name} attribute requires at least 5 arguments`, holder);
  check(/^\d+$/.test(parts[2]), `${name} attribute first arg index is not an integer`, holder);
  check(
    Number(parts[2]) <= parameters.length + Number(variadic),
    `${name} attribute first arg index is out of bounds`,
    holder,
  );
};

const targetFeatures: Rule = (value, name, holder) => {
  for (const feature of value ? value.split(",") : []) {
    check(feature, `${name} attribute should not contain an empty string`, holder);
    if (feature[0] !== "+" && feature[0] !== "-")
      fail(`target feature '${feature}' must start with a '+' or '-'`, holder);
  }
};

const booleanAttributes = [
  "allow_direct_access_in_hot_patch_function",
  "less-precise-fpmad",
  "loader-replaceable",
  "marked_for_windows_hot_patching",
  "no-infs-fp-math",
  "no-inline-line-tables",
  "no-jump-tables",
  "no-nans-fp-math",
  "no-signed-zeros-fp-math",
  "profile-sample-accurate",
  "use-sample-profile",
];

/** The rules that depend on the function's type or module, as well as on the value. */
const contextualRules = Object.entries({
  "alloc-variant-zeroed": zeroedVariant,
  "vector-function-abi-variant": vectorVariant,
  "modular-format": modularFormat,
});

const valueRules = Object.entries<Rule>({
  ...Object.fromEntries(booleanAttributes.map((name) => [name, matching(boolean, false)])),
  "frame-pointer": matching(/^(all|non-leaf|none|reserved|non-leaf-no-reserve)$/),
  "patchable-function-prefix": unsigned,
  "patchable-function-entry": unsigned,
  "patchable-function-entry-section": (value, name) => check(value, `"${name}" must not be empty`),
  "warn-stack-size": unsigned,
  "sign-return-address": matching(/^(none|all|non-leaf)$/),
  "sign-return-address-key": matching(/^[ab]_key$/),
  "branch-target-enforcement": matching(boolean),
  "branch-protection-pauth-lr": matching(boolean),
  "guarded-control-stack": matching(boolean),
  "denormal-fp-math": matching(denormalMode),
  "denormal-fp-math-f32": matching(denormalMode),
  "target-features": targetFeatures,
});

function checkCombinations(set: AttributeSet, holder: Holder): void {
  const count = (...names: string[]): number =>
    names.filter((name) => set.getString(name) !== undefined).length;
  check(
    count("aarch64_pstate_sm_enabled", "aarch64_pstate_sm_compatible") < 2,
    "Attributes 'aarch64_pstate_sm_enabled and aarch64_pstate_sm_compatible' are incompatible!",
    holder,
  );
  for (const state of ["za", "zt0"]) {
    const names = ["new", "in", "out", "inout", "preserves"].map((use) => `aarch64_${use}_${state}`);
    if (count(...names, "aarch64_za_state_agnostic") > 1)
      fail(
        `Attributes '${names.join("', '")}' and 'aarch64_za_state_agnostic' are mutually exclusive`,
        holder,
      );
  }
  check(
    count("sign-return-address-key") <= count("sign-return-address"),
    "'sign-return-address-key' present without `sign-return-address`",
  );
}

export function checkStringAttributes(verifier: Verifier, holder: Holder, type: FunctionType): void {
  const { attributes } = holder;
  const apply = ([name, rule]: readonly [string, Rule]): void => {
    const value = attributes.getString(name);
    if (value !== undefined) verifier.run(rule, value, name, holder, type);
  };
  if (verifier.isNewTo(checkCombinations, attributes) || verifier.isBroken) {
    valueRules.forEach(apply);
    checkCombinations(attributes, holder);
  }
  contextualRules.forEach(apply);
}
