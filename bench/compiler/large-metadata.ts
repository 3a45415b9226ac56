// Modules with a given number of one kind of thing, in the shapes that tend to make reading or verifying quadratic.
const list = (count: number, text: (index: number) => string, separator = "\n"): string =>
  Array.from({ length: count }, (_, index) => text(index)).join(separator);

const define = (body: string): string => `define void @f(ptr %p) {\n${body}\nret void\n}\n`;

/** A load for each tag. Node 1 is a scalar type. */
const taggedLoads = (count: number, tag: (index: number) => string): string =>
  `${define(list(count, (i) => `load i8, ptr %p, !tbaa !{${tag(i)}}`))}!0 = !{!"root"}\n!1 = !{!"char", !0, i64 0}\n`;

export const largeMetadata: Readonly<Record<string, (count: number) => string>> = {
  "scalar TBAA types in a chain": (count) =>
    taggedLoads(count, (i) => `!${i + 2}, !${i + 2}, i64 0`) +
    list(count, (i) => `!${i + 2} = !{!"t${i}", !${i + 1}, i64 0}`),

  "nested TBAA structs": (count) =>
    taggedLoads(count, (i) => `!${i + 2}, !1, i64 0`) +
    list(count, (i) => `!${i + 2} = !{!"s${i}", !${i + 1}, i64 0, !1, i64 ${i + 1}}`),

  "fields of one TBAA struct": (count) =>
    `${taggedLoads(count, (i) => `!2, !1, i64 ${i}`)}!2 = !{!"s", ${list(count, (i) => `!1, i64 ${i}`, ", ")}}`,

  "attachment kinds": (count) => {
    const attachments = list(count, (i) => `, !kind${i} !0`, "");
    return `@g = global i8 0${attachments}\n${define(`load i8, ptr %p${attachments}`)}!0 = !{}`;
  },

  "module flags and aliases": (count) =>
    `@g0 = global i8 0\n${list(count, (i) => `@a${i} = alias i8, ptr @g0\n@b${i} = alias i8, ptr @a${i}`)}\n` +
    `!llvm.module.flags = !{${list(count, (i) => `!${i}`, ", ")}}\n` +
    list(count, (i) => `!${i} = !{i32 1, !"flag${i}", i32 1}`),

  "intrinsics on unnamed structs": (count) =>
    list(count, (i) => `%${i} = type { i32 }\ndeclare %${i} @llvm.ssa.copy.s_s.${i}(%${i})`),
};
