import fc from "fast-check";
import t from "tap";
import { evaluate, featuresIn, parseExpression } from "../../lit/script/expression.ts";
import { seeded } from "./helpers.ts";

const features = ["on", "a.b", "target=x86_64-linux"];
const holds = (text: string) => evaluate(parseExpression(text), features);

t.test("a name with patterns must match a whole feature", async (t) => {
  t.ok(holds("target={{x86|arm}}_64-{{.*}}"));
  t.notOk(holds("target={{x86}}"));
  t.notOk(holds("{{o}}."));
  t.ok(holds("{{tru.}}"));
  t.same(featuresIn(parseExpression("!(a && {{b.*}}) || c")), ["a", "{{b.*}}", "c"]);
});

interface Sample {
  text: string;
  value: boolean;
  /** How tightly the outermost operator binds. */
  strength: number;
}

const within = ({ text, strength }: Sample, needed: number) => (strength < needed ? `(${text})` : text);

const { sample } = fc.letrec<{ sample: Sample }>((tie) => ({
  sample: fc.oneof(
    { maxDepth: 5 },
    fc.constantFrom("on", "off", "true").map((text) => ({ text, value: text !== "off", strength: 3 })),
    tie("sample").map((operand) => ({ text: `!${within(operand, 3)}`, value: !operand.value, strength: 3 })),
    fc.tuple(tie("sample"), tie("sample")).map(([left, right]) => ({
      text: `${within(left, 2)} &&${within(right, 2)}`,
      value: left.value && right.value,
      strength: 2,
    })),
    fc.tuple(tie("sample"), tie("sample")).map(([left, right]) => ({
      text: `${left.text}|| ${right.text}`,
      value: left.value || right.value,
      strength: 1,
    })),
  ),
}));

t.test("operators have the usual meaning and precedence", async (t) => {
  t.doesNotThrow(() =>
    fc.assert(
      fc.property(sample, ({ text, value }) => holds(text) === value),
      seeded,
    ),
  );
});
