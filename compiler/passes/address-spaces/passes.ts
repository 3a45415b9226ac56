import { flag } from "../../../support/options.ts";
import { functionPass, type Pass } from "../pass.ts";

export const inferenceOptions = {
  "assume-default-is-flat-addrspace": flag(
    "infer-address-spaces: take address space 0 as flat on any target",
  ),
};

export const addressSpacePasses: readonly Pass[] = [
  functionPass({
    name: "infer-address-spaces",
    title: "InferAddressSpacesPass",
    summary: "Replaces flat pointers with pointers into the address space that they are known to be in",
    options: inferenceOptions,
    load: () => import("./infer-address-spaces.ts"),
  }),
];
