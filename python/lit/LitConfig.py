"""The `lit_config` object of a configuration file."""

from __future__ import annotations

import os
import sys
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, NoReturn

from lit import util
from tslit import host
from tslit.errors import caller_location


class LitConfig:
    """The run has one. A configuration may make another, with which to run commands that probe the system."""

    # What tslit has decided for the run, which lit's constructor has no parameters for.
    default_environment: ClassVar[dict[str, str]] = {}
    own_tools: Sequence[str] = ()
    is_sharded = False

    def __init__(
        self,
        progname: str = "lit",
        path: Sequence[str] = (),
        diagnostic_level: str = "note",
        useValgrind: bool = False,
        valgrindLeakCheck: bool = False,
        valgrindArgs: Sequence[str] = (),
        noExecute: bool = False,
        debug: bool = False,
        isWindows: bool = False,
        order: str = "smart",
        params: Mapping[str, Any] | None = None,
        config_prefix: str | None = None,
        maxIndividualTestTime: int = 0,
        maxRetriesPerTest: int | None = None,
        parallelism_groups: Mapping[str, int | None] | None = None,
        per_test_coverage: bool = False,
        gtest_sharding: bool = True,
        update_tests: bool = False,
        quiet: bool = False,
    ) -> None:
        self.progname, self.path, self.params = progname, list(path), dict(params or {})
        self.diagnostic_level = "error" if quiet else diagnostic_level
        self.quiet = self.diagnostic_level == "error"
        self.useValgrind, self.valgrindLeakCheck = useValgrind, valgrindLeakCheck
        self.valgrindArgs = list(valgrindArgs)
        self.noExecute, self.debug, self.isWindows, self.order = noExecute, debug, isWindows, order
        self.config_prefix = config_prefix or "lit"
        self.maxIndividualTestTime = maxIndividualTestTime
        self.maxIndividualTestTimeIsSupported = util.killProcessAndChildrenIsSupported()
        self.maxRetriesPerTest = maxRetriesPerTest
        self.parallelism_groups = dict(parallelism_groups or {})
        self.per_test_coverage, self.gtest_sharding = per_test_coverage, gtest_sharding
        self.update_tests = update_tests
        self.test_updaters: list[Any] = []
        self.bashPath: str | None = None
        self.numErrors = self.numWarnings = 0

    def __deepcopy__(self, memo: Any) -> LitConfig:
        """There is one for the run, even when a `config` that is being copied refers to it."""
        return self

    @property
    def maxIndividualTestTime(self) -> int:
        return self._timeout

    @maxIndividualTestTime.setter
    def maxIndividualTestTime(self, seconds: int) -> None:
        if not isinstance(seconds, int):
            self.fatal("maxIndividualTestTime must set to a value of type int.")
        if seconds < 0:
            self.fatal("The timeout per test must be >= 0 seconds")
        self._timeout = seconds

    @property
    def per_test_coverage(self) -> bool:
        return self._per_test_coverage

    @per_test_coverage.setter
    def per_test_coverage(self, is_on: bool) -> None:
        if not isinstance(is_on, bool):
            self.fatal("per_test_coverage must set to a value of type bool.")
        self._per_test_coverage = is_on

    def load_config(self, config: Any, path: str) -> Any:
        self.dbg(f"load_config from {path!r}")
        config.load_from_path(path, self)
        return config

    def substitute(self, string: str) -> str:
        """Fills `%(name)s` from the parameters."""
        try:
            return string % self.params
        except KeyError as error:
            name = error.args[0]
            self.fatal(f"unable to find {name!r} parameter, use '--param={name}=VALUE'")

    def getBashPath(self) -> str:
        if self.bashPath is None:
            self.bashPath = util.which("bash", os.pathsep.join(self.path)) or util.which("bash") or ""
            if not self.bashPath:
                self.warning("Unable to find a usable version of bash.")
        return self.bashPath

    def getToolsPath(self, dir: str | None, paths: str, tools: Sequence[str]) -> str | None:
        is_given = dir is not None and os.path.isabs(dir) and os.path.isdir(dir)
        return util.whichTools(tools, str(dir) if is_given else paths)

    def diagnostic_level_enabled(self, kind: str) -> bool:
        levels = ["fatal", "error", "warning", "note"]
        return self.debug if kind == "debug" else levels.index(kind) <= levels.index(self.diagnostic_level)

    def dbg(self, message: Any) -> None:
        if self.debug:
            self._report("debug", message)

    def note(self, message: Any) -> None:
        self._report("note", message)

    def warning(self, message: Any) -> None:
        self.numWarnings += 1
        self._report("warning", message)

    def error(self, message: Any) -> None:
        self.numErrors += 1
        self._report("error", message)

    def fatal(self, message: Any) -> NoReturn:
        self.fatal_at(caller_location(), message)

    def fatal_at(self, location: str | None, message: Any) -> NoReturn:
        self._report("fatal", message, location)
        sys.exit(2)

    def _report(self, kind: str, message: Any, location: str | None = None) -> None:
        location = location or caller_location()
        if not host.report(kind, str(message), location) and self.diagnostic_level_enabled(kind):
            print(f"{self.progname}: {location}: {kind}: {message}", file=sys.stderr)
