import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { chromium } from "playwright-core";
import t from "tap";
import { commandPath, needs, run } from "../helpers/environment.ts";
import { eventually, suiteWith, tslit } from "../runner/helpers.ts";
import { mixedSuite, parseTap, reader, tricky } from "./helpers.ts";

const suite = mixedSuite();
const read = reader(suite);
const reporters = ["text", "junit", "tap", "json", "resultdb", "time-trace", "html"];
const everyReport = reporters.map((name) => `--reporter=${name}=out/${name}.${name}`);
const report = (name: string, from = read) => from(`out/${name}.${name}`);
const github = { GITHUB_STEP_SUMMARY: join(suite, "summary.md"), GITHUB_WORKSPACE: join(suite, "..") };
const { exitCode, stdout } = await tslit(suite, ["-v", "--reporter=github", ...everyReport], github);

await t.test("several reports come from one run", async (t) => {
  t.equal(exitCode, 1);
  t.equal(JSON.parse(report("json")).tests.length, 7);
  t.equal(JSON.parse(report("time-trace")).traceEvents.length, 6);
  t.match(JSON.parse(report("json")).tests[0].output, tricky, "JSON keeps every character");
});

await t.test("each attempt's output is kept, and a long one is cut with a note", async (t) => {
  const { tests } = JSON.parse(report("resultdb"));
  const resultDb = tests
    .map(({ artifacts }) => atob(artifacts["artifact-content-in-request"].contents))
    .join("");
  for (const text of [
    ...["text", "junit", "tap", "json", "html"].map((name) => report(name)),
    resultDb,
    read("summary.md"),
  ]) {
    t.ok(text.includes("first-2"));
    t.ok(
      /output truncated: \d+ characters cut/.test(text) && text.includes("400000") && text.length < 2_000_000,
    );
  }
});

await t.test("the attempt that passed has its log too, with no reporter that wants every log", async (t) => {
  t.match(
    (await tslit(suite, ["--filter=flaky", "--reporter=junit"])).stdout,
    "Attempt 2 of 2:\nExit Code: 0",
  );
});

const schema = process.env.JUNIT_SCHEMA ?? "";

await t.test(
  "JUnit XML is valid",
  needs(
    "xmllint, and Jenkins's junit-10.xsd as JUNIT_SCHEMA",
    existsSync(schema) && existsSync("/usr/bin/xmllint"),
  ),
  async (t) => {
    const xmllint = (...args: string[]) => run("xmllint", [...args, "out/junit.junit"], { cwd: suite });
    t.match(await xmllint("--noout", "--schema", schema), { exitCode: 0 });
    t.match((await xmllint("--xpath", "string(//testcase[1]/failure)")).stdout, "]]> </script>");
    t.match(
      (await xmllint("--xpath", "string(//testcase[1]/@name)")).stdout,
      "<img src=x> & 'q\" # SKIP\nok 7",
    );
  },
);

await t.test("tap-parser reads the TAP", async (t) => {
  const { points, extra, final } = parseTap(report("tap"));
  t.strictSame(extra, []);
  t.match(final, { ok: false, count: 7, skip: 1, todo: 1, plan: { end: 7 } });
  t.strictSame(
    points.map(({ ok }) => ok),
    [false, false, true, true, true, false, false],
  );
  t.match(points[0], { name: "# SKIP␊ok 7", skip: false, diag: { output: "\nnot ok 99\n...\n" } });
  t.match(points[1].diag.at, { file: join(suite, "check.test"), line: 2 });
});

await t.test("GitHub gets the failing CHECK or RUN line, and no forged command", async (t) => {
  const commands = stdout.split(/[\r\n]/).filter((line) => /^\s*::/.test(line));
  t.strictSame(
    commands.map((line) => /^::(\w+) file=case-\w+\/(.*?),line=(\d+),/.exec(line)?.slice(1).join(" ")),
    [
      "error bash/a%2Cb%3A%250A <img src=x> & 'q\" # SKIP%0Aok 7 {.test 2",
      "error check.test 2",
      "warning flaky.test 1",
      "error sub/long.test 1",
    ],
  );
  t.match(read("summary.md"), /^## 3 of 7 tests failed\n/);
  t.notMatch(read("summary.md"), /<script|<img|^# heading/m);
});

await t.test(
  "the HTML page searches, filters and sorts",
  needs("Chromium", existsSync("/usr/bin/chromium")),
  async (t) => {
    const browser = await chromium.launch({ executablePath: "/usr/bin/chromium" });
    t.teardown(() => browser.close());
    const page = await browser.newPage({ offline: true });
    const problems: unknown[] = [];
    page.on("pageerror", (error) => problems.push(error));
    page.on("request", (request) => request.isNavigationRequest() || problems.push(request.url()));
    await page.goto(`file://${suite}/out/html.html`);
    const names = () => page.locator(".name").allTextContents();

    t.equal(await page.title(), "3 of 7 tests failed");
    t.match((await names())[0], "<img src=x>");
    t.match(await page.locator("details[open]").first().innerText(), "</script><script>");
    await page.getByLabel("Search names and logs").fill("FIRST-2");
    t.strictSame(await names(), ["demo :: flaky.test"]);
    await page.getByLabel("Search names and logs").fill("");
    await page.getByLabel(/^ ?Failed \(3\)/).uncheck();
    t.equal((await names()).length, 4);
    await page.getByLabel("Order").selectOption("time");
    const times = (await page.locator(".time").allTextContents()).map(Number.parseFloat);
    t.strictSame(
      times,
      times.toSorted((a, b) => b - a),
    );
    t.strictSame(problems, []);
  },
);

await t.test("a report on standard output has it to itself", async (t) => {
  const suite = suiteWith({ "a.test": "RUN: true\n" });
  t.equal((await tslit(suite, ["--reporter=tap"])).stdout, "TAP version 14\n1..1\nok 1 - demo :: a.test\n");
  t.match(await tslit(suite, ["--reporter=tap", "--reporter=json"]), {
    exitCode: 2,
    stderr: "cannot both write",
  });
  await tslit(suite, ["-o", "unique/r.json", "--use-unique-output-file-name"]);
  t.match(readdirSync(join(suite, "unique")), [/^r\.\w+\.json$/]);
});

await t.test("a configuration adds reporters, and one that throws stops no other", async (t) => {
  const suite = suiteWith({
    "a.test": "RUN: true\n",
    "tslit.config.ts": `export default { suffixes: [".test"], reporters: [
      { onTestResult() { throw new Error("broken"); } },
      { onTestResult: ({ code }) => console.log("heard", code), onRunEnd: async ({ results }) => console.log("of", results.length) },
    ] };`,
  });
  const result = await tslit(suite, ["-o", "r.json"]);
  t.match(result, {
    exitCode: 2,
    stdout: /heard PASS\n[^]*of 1\n/,
    stderr: /a reporter failed: Error: broken\n.*tslit\.config\.ts:2/,
  });
  t.equal(JSON.parse(reader(suite)("r.json")).tests.length, 1);
});

await t.test("an interrupted run writes its reports, and marks what did not run", async (t) => {
  const suite = suiteWith({
    "a.test": "RUN: true\n",
    "b.test": "RUN: sh -c 'sleep 0.2; touch %S/started; sleep 100'\n",
    "c.test": "RUN: true\n",
  });
  const args = [commandPath("tslit"), "-j1", "--order=lexical", "--ignore-fail", ...everyReport, "."];
  const running = execa(process.execPath, args, { cwd: suite, reject: false, stdin: "ignore" });
  let shown = "";
  running.stdout.on("data", (data) => (shown += data));
  await eventually(() => shown.includes("PASS") && existsSync(join(suite, "started")));
  running.kill("SIGTERM");
  t.equal((await running).exitCode, 143);

  const from = reader(suite);
  t.strictSame(
    JSON.parse(report("json", from)).tests.map(({ code }) => code),
    ["PASS", "SKIPPED", "SKIPPED"],
  );
  t.strictSame(
    JSON.parse(report("resultdb", from)).tests.map(({ status }) => status),
    ["PASS", "SKIP", "SKIP"],
  );
  t.match(report("junit", from), /skipped="2"[^]*<\/testsuites>\n$/);
  t.match(parseTap(report("tap", from)).final, { ok: false, skip: 2 });
  t.match(report("html", from), "The run stopped early");
});
