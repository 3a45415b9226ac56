import { metadataNode } from "../../ir/metadata.ts";
import type { Module } from "../../ir/module.ts";

export default function recordArgumentNames({ functions, context }: Module): void {
  for (const fn of functions)
    fn.setMetadata(
      "kernel_arg_name",
      metadataNode(
        context,
        fn.args.map(({ name }) => name),
      ),
    );
}
