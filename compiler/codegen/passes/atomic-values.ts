import type { Builder } from "../../ir/builder.ts";
import { constantInt } from "../../ir/constants.ts";
import type { AtomicOperation } from "../../ir/opcodes.ts";
import type { Value } from "../../ir/value.ts";

const keepsOld = { max: "sgt", min: "sle", umax: "ugt", umin: "ule" } as const;
const floatExtremes = { fmax: "maxnum", fmin: "minnum", fmaximum: "maximum", fminimum: "minimum" } as const;

/** What an update stores, given what it found. */
export function updatedValue(builder: Builder, operation: AtomicOperation, old: Value, value: Value): Value {
  const { type } = old;
  switch (operation) {
    case "xchg":
      return value;
    case "nand":
      return builder.not(builder.binary("and", old, value), "new");
    case "max":
    case "min":
    case "umax":
    case "umin":
      return builder.select(builder.compare(keepsOld[operation], old, value), old, value, "new");
    case "fmax":
    case "fmin":
    case "fmaximum":
    case "fminimum":
      return builder.intrinsic(`llvm.${floatExtremes[operation]}`, [type], [old, value]);
    case "uinc_wrap": {
      const next = builder.binary("add", old, 1);
      return builder.select(builder.compare("uge", old, value), constantInt(type, 0), next, "new");
    }
    case "udec_wrap": {
      const next = builder.binary("sub", old, 1);
      return builder.select(
        builder.binary("or", builder.compare("eq", old, 0), builder.compare("ugt", old, value)),
        value,
        next,
        "new",
      );
    }
    case "usub_cond":
      return builder.select(
        builder.compare("uge", old, value),
        builder.binary("sub", old, value),
        old,
        "new",
      );
    case "usub_sat":
      return builder.intrinsic("llvm.usub.sat", [type], [old, value], "new");
    default:
      return builder.binary(operation, old, value, "new");
  }
}
