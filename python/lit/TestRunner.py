"""Reading and running tests from a format. Each function asks tslit to do the work."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from lit import Test
from tslit import host
from tslit.export import export_substitutions, export_test, import_result
from tslit.keywords import (
    CommandDirective,
    ExpandableScriptDirective,
    IntegratedTestKeywordParser,
    ParserKind,
    SubstDirective,
    buildPdbgCommand,
    directive_of,
    step_of,
)

__all__ = [
    "CommandDirective",
    "ExpandableScriptDirective",
    "IntegratedTestKeywordParser",
    "ParserKind",
    "ScriptFatal",
    "SubstDirective",
    "applySubstitutions",
    "buildPdbgCommand",
    "executeScript",
    "executeScriptInternal",
    "executeShTest",
    "getDefaultSubstitutions",
    "getTempPaths",
    "parseIntegratedTestScript",
    "parseIntegratedTestScriptCommands",
]

kIsWindows = os.name == "nt"


class ScriptFatal(Exception):
    """A command that the shell cannot parse."""


def parseIntegratedTestScriptCommands(
    source_path: str, keywords: Iterable[str]
) -> Iterator[tuple[int, str, str]]:
    """The number, the keyword and the rest of each line that has one of the keywords."""
    for found in host.call("scan", path=source_path, keywords=list(keywords)):
        yield found["line"], found["keyword"], found["text"]


def _parseKeywords(
    sourcepath: str,
    additional_parsers: Sequence[IntegratedTestKeywordParser] = (),
    require_script: bool = True,
) -> dict[str, Any]:
    if not all(isinstance(parser, IntegratedTestKeywordParser) for parser in additional_parsers):
        raise ValueError("Additional parser must be an instance of IntegratedTestKeywordParser")
    keywords = [parser.keyword for parser in additional_parsers]
    parsers = dict(zip(keywords, additional_parsers))
    read = host.call("parse", path=sourcepath, keywords=keywords, requireRun=require_script)
    for found in read["otherLines"]:
        parsers[found["keyword"]].parseLine(found["line"], found["text"])
    for keyword, parser in parsers.items():
        if parser.continued_lines:
            raise ValueError(f"Test has unterminated '{keyword}' lines (with '\\')")
    script = [directive_of(step) for step in read["steps"]]
    return {
        **dict.fromkeys(["RUN:", "DEFINE:", "REDEFINE:"], script),
        **{
            keyword: [item["text"] for item in items] or None for keyword, items in read["conditions"].items()
        },
        "ALLOW_RETRIES:": [read["allowedRetries"]] if "allowedRetries" in read else None,
        **{keyword: parser.getValue() for keyword, parser in parsers.items()},
    }


def parseIntegratedTestScript(
    test: Test.Test,
    additional_parsers: Sequence[IntegratedTestKeywordParser] = (),
    require_script: bool = True,
) -> Test.Result | list[ExpandableScriptDirective]:
    """Notes the test's conditions in it. Gives its commands, or its result if it is not to run."""
    try:
        values = _parseKeywords(test.getSourcePath(), additional_parsers, require_script)
    except ValueError as error:
        return Test.Result(Test.UNRESOLVED, str(error))
    test.xfails += values["XFAIL:"] or []
    test.requires += values["REQUIRES:"] or []
    test.unsupported += values["UNSUPPORTED:"] or []
    test.allowed_retries = (values["ALLOW_RETRIES:"] or [test.allowed_retries])[0]
    if test.exclude_xfail and test.isExpectedToFail():
        return Test.Result(Test.EXCLUDED, "excluding XFAIL tests")
    reason = host.call(
        "reasonToSkip",
        requires=test.requires,
        unsupported=test.unsupported,
        features=list(test.config.available_features),
        limitToFeatures=sorted(test.config.limit_to_features),
    )
    return Test.Result(Test.UNSUPPORTED, reason) if reason else list(values["RUN:"])


def getTempPaths(test: Test.Test) -> tuple[str, str]:
    """The folder for the test's temporary files, and `%t` without its `.tmp`."""
    base = host.call("tempBase", execPath=test.getExecPath(), test=export_test(test, with_config=False))
    return os.path.dirname(base), base


def getDefaultSubstitutions(
    test: Test.Test, tmpDir: str, tmpBase: str, normalize_slashes: bool = False
) -> list[tuple[Any, Any]]:
    own = host.call("pathSubstitutions", source=test.getSourcePath(), tempBase=tmpBase)
    return [*test.config.substitutions, *map(tuple, own)]


def applySubstitutions(
    script: Iterable[ExpandableScriptDirective | str],
    substitutions: Iterable[tuple[Any, Any]],
    conditions: Iterable[str] = (),
    recursion_limit: int | None = None,
) -> list[str]:
    if recursion_limit is not None and not (isinstance(recursion_limit, int) and recursion_limit >= 0):
        raise AssertionError(f"recursion_limit must be None or a non-negative integer: {recursion_limit!r}")
    commands: list[str] = host.call(
        "substitute",
        steps=[step_of(directive) for directive in script],
        substitutions=export_substitutions(substitutions),
        features=list(conditions),
        limit=recursion_limit,
    )
    return commands


def _script(test: Test.Test, commands: Sequence[str], base: str, external: bool, cwd: str) -> dict[str, Any]:
    script = {"commands": list(commands), "tempBase": base, "external": bool(external), "cwd": cwd}
    return {"test": export_test(test), **script}


def _run_once(script: dict[str, Any], litConfig: Any, debug: bool = True) -> tuple[str, str, int, str | None]:
    timeout = litConfig.maxIndividualTestTime
    ran = host.call("runScript", **script, timeout=timeout, transcribes=debug)
    if "unparsable" in ran:
        raise ScriptFatal(ran["unparsable"])
    timeout_message = f"Reached timeout of {timeout} seconds" if ran["timedOut"] else None
    return ran["stdout"], ran["stderr"], ran["exitCode"], timeout_message


def executeScriptInternal(
    test: Test.Test, litConfig: Any, tmpBase: str, commands: Sequence[str], cwd: str, debug: bool = True
) -> tuple[str, str, int, str | None]:
    """Without `debug`, the two texts are what the commands printed, and not a transcript."""
    return _run_once(_script(test, commands, tmpBase, False, cwd), litConfig, debug)


def executeScript(
    test: Test.Test, litConfig: Any, tmpBase: str, commands: Sequence[str], cwd: str
) -> tuple[str, str, int, str | None]:
    return _run_once(_script(test, commands, tmpBase, True, cwd), litConfig)


def _runShTest(
    test: Test.Test, litConfig: Any, useExternalSh: bool, script: Sequence[str], tmpBase: str
) -> Test.Result:
    described = _script(test, script, tmpBase, useExternalSh, os.path.dirname(test.getExecPath()))
    may_update = litConfig.update_tests and not test.isExpectedToFail()
    verdict = host.call("runTest", **described, allowedRetries=test.allowed_retries, mayUpdate=may_update)
    unrepaired = verdict.pop("unrepaired", None)
    outcome = import_result(verdict)
    if unrepaired:
        _offer_to_updaters(litConfig.test_updaters, unrepaired, test, list(script), outcome)
    return outcome


def _offer_to_updaters(
    updaters: Iterable[Any],
    failed: dict[str, Any],
    test: Test.Test,
    commands: list[str],
    outcome: Test.Result,
) -> None:
    """Adds to the log what the first updater that takes the failure on has to say."""
    import traceback
    from types import SimpleNamespace

    result = SimpleNamespace(
        command=SimpleNamespace(args=failed.pop("words")), timeoutReached=False, **failed
    )
    for test_updater in updaters:
        try:
            update_output = test_updater(result, test, commands)
        except Exception:
            outcome.code = Test.UNRESOLVED
            outcome.output += f"Exception occurred in test updater:\n{traceback.format_exc()}"
            return
        if update_output:
            outcome.output += "".join(f"# {line}\n" for line in update_output.splitlines())
            return


def executeShTest(
    test: Test.Test,
    litConfig: Any,
    useExternalSh: bool,
    extra_substitutions: Iterable[tuple[Any, Any]] = (),
    preamble_commands: Sequence[str] = (),
) -> Test.Result:
    if test.config.unsupported:
        return Test.Result(Test.UNSUPPORTED, "Test is unsupported")
    directives = parseIntegratedTestScript(test, require_script=not preamble_commands)
    if isinstance(directives, Test.Result):
        return directives
    if litConfig.noExecute:
        return Test.Result(Test.PASS)
    preamble = [buildPdbgCommand("preamble command line", command) for command in preamble_commands]
    _, base = getTempPaths(test)
    commands = host.call(
        "substitute",
        steps=[*map(step_of, preamble), *map(step_of, directives)],
        substitutions=export_substitutions([*extra_substitutions, *test.config.substitutions]),
        features=list(test.config.available_features),
        limit=test.config.recursiveExpansionLimit,
        paths={"source": test.getSourcePath(), "tempBase": base},
    )
    return _runShTest(test, litConfig, useExternalSh, commands, base)
