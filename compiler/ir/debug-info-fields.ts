export type NodeKind = "tuple" | `DI${string}` | "GenericDINode";
