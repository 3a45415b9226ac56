import t from "tap";
import { folderWith, needsLlvm } from "../helpers/environment.ts";
import { environmentWithLlvm, runWithLit } from "./reference-lit.ts";
import { runLines, runLinesAsBash } from "./run-lines.ts";

const numbered = (change: (line: number) => string) =>
  Array.from({ length: 30 }, (_, line) => change(line)).join("");

const files = {
  "one.txt": "alpha\nbeta\ngamma\n",
  "two.txt": "alpha\nbeta  \ndelta\ngamma\n",
  "crlf.txt": "alpha\r\nbeta\r\ngamma\r\n",
  "open.txt": "alpha\nbeta\ngamma",
  "marked.txt": "\ufeffalpha\n \tbeta\x1c\ngam  ma ",
  "empty.txt": "",
  ".hidden.txt": "",
  "long-a": numbered((line) => `line ${line}\n`),
  "long-b": numbered((line) =>
    line === 20 ? "" : line === 4 || line === 10 ? `new ${line}\n` : `line ${line}\n`,
  ),
  binary: Buffer.from([0, 1, 9, 10, 27, 127, 128, 138, 200, 255, 10]),
  "left/same": "x\n",
  "left/changed": "x\n",
  "left/only/deep": "",
  "left/kind": "",
  "right/same": "x\n",
  "right/changed": "y\n",
  "right/extra": "",
  "right/kind/inner": "",
  parts: "preamble\n//--- a\nfirst\n#--- d/b\nsecond\n;--- c",
  "bad-parts": "//--- a\n//--- a\n#--- \n;---  b\n",
};

const crash = `sh -c 'kill -SEGV $$'`;

const everywhere = String.raw`
echo plain 'single  quoted' "double \" \\ \n" mi"x"'ed' a\ b ''
echo -n a && echo b
echo a > f && echo b >> f && cat f
seq 3 | tr 1-3 a-c | count 3
seq 3 | count 2
false | true
sh -c 'exit 3' | sh -c 'exit 4' | true
true || echo no && echo yes ; false || echo recovered
sh -c 'echo out; echo err >&2' 2>&1 | tr a-z A-Z
sh -c 'echo out; echo err >&2' 2>&1 >f | tr a-z A-Z
sh -c 'echo out; echo err >&2; exit 1' >f 2>&1
sh -c 'echo out; echo err >&2' &> f && cat f
sh -c 'echo out; echo err >&2' >& f && cat f
sh -c 'echo err >&2' 2>>f && sh -c 'echo more >&2' 2>> f && cat f
tr a-z A-Z <one.txt
seq 1000 > f && not true > g 2> f
not false && not not true && not not not false
not sh -c 'exit 130' && not sh -c 'exit 141' && not sh -c 'exit 139'
not --crash sh -c 'exit 139'
not --crash sh -c 'exit 141'
not not --crash true
sh -c 'exit 139'
env A=1 B='2 3' env -u A sh -c 'echo "$A,$B"'
not env A=1 sh -c 'exit $A'
env 'odd.name=é' printenv odd.name
printenv 'é ü' || sh -c 'echo "$0"' 'é "ü" \'
mkdir -p a/b && echo x > a/b/c && rm -r a && not ls a 2>/dev/null
split-file parts out && cat out/a out/d/b out/c
split-file --leading-lines parts out && cat out/d/b
split-file bad-parts out
split-file one.txt out
split-file missing out
printf '[%s]' a%{readfile:left/same}b
cat one.txt | FileCheck one.txt 2>/dev/null || echo failed
`;

const internal = String.raw`
echo \"a b\" \c "\$x" $HOME a#b {a,b} ~ x(y)
echo -e 'a\tb\x41\101\q\u00e9' && echo -ne x && echo -n -e 'y\n'
echo -ne 'a\tb\x41\0101\q\cgone' | cat
printf '[%s]' *.txt l*/s?me 'o*' nothing* [ot]*.txt left/*/ ./o*
printf '[%s]' o*;true
cat < o*
seq 20000 | true
seq 3 | cat < one.txt > /dev/null
! false && ! ! true
not
not --crash
!
nowhere-to-be-found a || true
not nowhere-to-be-found
true | nowhere-to-be-found
${crash}
not ${crash}
! ${crash}
not not ${crash}
env A=1 cd left
env A=1 echo a
not --crash echo a
cd left && pwd && pushd only && pwd && popd && pwd && popd
cd a b
export A=1 && printenv A && export B=1 C=2
umask 027 && echo a > f && touch g && stat -c %a g
umask 9
ulimit -n 50 && sh -c 'ulimit -n' && ulimit -s 4096 && sh -c 'ulimit -s'
ulimit -x 1
: anything
mkdir left && mkdir a/b
mkdir
rm -f missing && rm
cat -v binary
cat one.txt missing
diff one.txt one.txt && diff one.txt two.txt
diff -u one.txt two.txt
diff -b one.txt two.txt
diff -w -I delta one.txt two.txt
diff -I '(?i)DELTA|beta\s*\Z' one.txt two.txt
diff -w one.txt marked.txt; diff -b marked.txt open.txt; diff -b one.txt open.txt
diff --strip-trailing-cr one.txt crlf.txt
diff one.txt open.txt
diff empty.txt one.txt; diff -u one.txt empty.txt
diff long-a long-b; diff -u long-a long-b; diff -U0 long-a long-b; diff -U 2 long-b long-a
diff -U x one.txt two.txt
diff one.txt
diff one.txt missing
diff binary one.txt
cat two.txt | diff -u - one.txt
diff -r left right
printf 'a\033[31mb\nc\033[0m\nd\r\ne\n\n'
`;

const bashOnly = String.raw`
echo \"a b\" \c a#b a~b 'it'\''s' | cat
echo a |& cat
echo a 1> f && cat 0< f
echo a >&2
echo -n -n a "2">f
not --crash ${crash}
not ${crash}
not sh -c 'exit 127'
not nowhere-to-be-found
mkdir left 2>/dev/null
diff one.txt two.txt
yes | head -1
x=3; seq $x | count $x && seq $x | not count 4
{ echo a; not count 1 </dev/null; echo b; } >f 2>&1; cat f
{ read -r first; count 2; } < one.txt
cd left && not ls ../nothing 2>/dev/null && split-file ../parts out && cat out/a
not diff <(echo a) <(echo b) >/dev/null 2>&1
(ulimit -n 40; umask 027; not sh -c 'ulimit -n; umask; exit 1')
`;

const scriptsOf = (...lists: string[]) => lists.flatMap((list) => list.trim().split("\n"));
const manyLines = "echo a\n\nfalse\necho b";

t.test("the internal shell gives lit's exit code and transcript", needsLlvm, async (t) => {
  const scripts = [...scriptsOf(everywhere, internal), manyLines];
  const expected = await runWithLit(scripts, files, false);
  for (const [index, script] of scripts.entries()) {
    const ours = await runLines(script, { cwd: folderWith(files), env: environmentWithLlvm });
    const stdout = ours.transcript.stdout.replaceAll(ours.cwd, "FOLDER");
    t.strictSame({ exitCode: ours.exitCode, stdout, stderr: "" }, expected[index], script);
  }
});

t.test("a script for bash gives what it gives in bash, with no LLVM on PATH", needsLlvm, async (t) => {
  // The stages of a pipeline trace themselves in no fixed order.
  const messages = (text: string) =>
    text
      .split("\n")
      .filter((line) => !line.startsWith("+"))
      .sort();
  const scripts = [...scriptsOf(everywhere, bashOnly), manyLines];
  const expected = await runWithLit(scripts, files, true);
  for (const [index, script] of scripts.entries()) {
    const { exitCode, stdout, stderr } = await runLinesAsBash(script, { cwd: folderWith(files) });
    const reference = { ...expected[index], stderr: messages(expected[index].stderr) };
    t.strictSame({ exitCode, stdout, stderr: messages(stderr) }, reference, script);
  }
});
