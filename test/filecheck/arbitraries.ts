// Small check files and inputs over one alphabet, so that they often match and often nearly do.
import fc from "fast-check";

const oneOf = (list: string) => fc.constantFrom(...list.split("¦"));
const joined = (part: fc.Arbitrary<string>, maxLength: number) =>
  fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(""));
const inOrder = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(""));

const word = oneOf("a¦b¦ab¦A¦1¦2¦10¦0x1f¦-3¦ ¦\t¦é");

const block = oneOf(
  "{{.*}}¦{{a|b}}¦{{[0-9]+}}¦{{^}}¦{{$}}¦{{[[:space:]]+}}¦[[X:[ab]+]]¦[[X]]¦[[$G:.]]¦[[$G]]¦[[Z:]]¦[[[X]]¦" +
    "[[#N:]]¦[[#N]]¦[[#N:N+1]]¦[[#%x,H:]]¦[[#%.2d,sub(N,5)]]¦[[#H+N]]¦[[#div(1,0)]]¦[[#]]¦[[@LINE-1]]",
);

const damagedBlock = inOrder(
  oneOf("[[#¦[[¦[[@LINE¦{{"),
  joined(oneOf("N¦X¦@LINE¦$¦@¦(¦)¦,¦+¦-¦*¦ ¦1¦08¦0x¦0b1¦add(¦foo(¦%x,¦%#u,¦%.,¦:¦==¦]¦[¦\\"), 4),
  oneOf("]]¦]]¦]]¦}}"),
);

const pattern = joined(
  fc.oneof(
    { arbitrary: word, weight: 16 },
    { arbitrary: block, weight: 8 },
    { arbitrary: damagedBlock, weight: 1 },
  ),
  2,
);

const suffix = fc.oneof(
  { arbitrary: oneOf("¦-NEXT¦-SAME¦-NOT¦-DAG¦-DAG¦-COUNT-2¦{LITERAL}"), weight: 20 },
  { arbitrary: oneOf("_NEXT¦-NOT-DAG¦-COUNT-0¦-COUNT-2x¦-FOO¦-LABEL¦-EMPTY"), weight: 1 },
);

const directive = fc.oneof(
  {
    arbitrary: inOrder(oneOf("CHECK¦; CHECK¦COM: CHECK"), suffix, oneOf(": ¦:"), pattern, oneOf("\n")),
    weight: 6,
  },
  { arbitrary: oneOf("CHECK-LABEL: a\n¦CHECK-LABEL: 1\n¦CHECK-EMPTY:\n¦RECHECK: b\n"), weight: 1 },
);

export const checkFiles = inOrder(oneOf("CHECK: {{.}}\n¦CHECK: {{^}}\n¦"), joined(directive, 4));
export const inputs = joined(inOrder(joined(word, 8), oneOf("\n¦\n¦\n\n¦")), 12);

export const options = fc.subarray(
  [
    "-v",
    "-vv",
    "--color",
    "--strict-whitespace",
    "--match-full-lines",
    "--ignore-case",
    "--enable-var-scope",
    "--allow-deprecated-dag-overlap",
    "--dump-input=never",
    "--dump-input=always",
    "--dump-input-filter=annotation-full",
    "--dump-input-filter=annotation",
    "--dump-input-context=0",
    "--implicit-check-not=10",
    "-DX=a",
    "-D#N=1",
  ],
  { maxLength: 6 },
);
