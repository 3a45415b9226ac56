// A quick slice of what `npm run fuzz` tries.
import type { Check } from "../conformance.ts";
import { fuzz, subjects } from "../fuzz/subjects.ts";

const check: Check = ({ sample }) => fuzz(subjects, sample ? 20_000 : 200_000, 1);

export default check;
