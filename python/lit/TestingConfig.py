"""The `config` object of a configuration file."""

from __future__ import annotations

import codecs
import os
import sys
from collections.abc import Iterable
from typing import Any

from tslit import host
from tslit.errors import describe_exception


class SubstituteCaptures:
    r"""A replacement in which `\1` and `\g<name>` stand for the groups of the pattern."""

    def __init__(self, substitution: str) -> None:
        self.substitution = substitution

    def __str__(self) -> str:
        return self.substitution

    def __len__(self) -> int:
        return len(self.substitution)

    def __getitem__(self, index: Any) -> str:
        return self.substitution[index]


# A file may assign any collection to these, and the next file may rely on the methods of this one.
_COLLECTIONS = {"suffixes": set, "excludes": set, "environment": dict, "substitutions": list}


class TestingConfig:
    def __init__(
        self,
        parent: TestingConfig | None = None,
        name: str = "<unnamed>",
        suffixes: Iterable[str] = (),
        test_format: Any = None,
        environment: Any = (),
        substitutions: Iterable[tuple[Any, Any]] = (),
        unsupported: bool = False,
        test_exec_root: str | None = None,
        test_source_root: str | None = None,
        excludes: Iterable[str] = (),
        available_features: Iterable[str] = (),
        pipefail: bool = True,
        limit_to_features: Iterable[str] = (),
        is_early: bool = False,
        parallelism_group: Any = None,
        standalone_tests: bool = False,
    ) -> None:
        self.parent, self.name, self.test_format = parent, name, test_format
        self.test_source_root, self.test_exec_root = test_source_root, test_exec_root
        self.suffixes, self.excludes = set(suffixes), set(excludes)
        self.standalone_tests, self.unsupported, self.is_early = standalone_tests, unsupported, is_early
        self.environment: dict[str, str] = dict(environment)
        self.available_features, self.limit_to_features = set(available_features), set(limit_to_features)
        self.substitutions = list(substitutions)
        self.recursiveExpansionLimit = None
        self.pipefail, self.parallelism_group = pipefail, parallelism_group
        # The paths that `lit.llvm` has looked up for tools that tslit has too, with the names of those.
        self.tool_aliases: dict[str, str] = {}

    @staticmethod
    def fromdefaults(litConfig: Any) -> TestingConfig:
        config = TestingConfig(environment=litConfig.default_environment)
        if not config.environment:  # tslit has not started this Python.
            config.environment = host.call("defaultEnvironment")
            config.environment["PATH"] = os.pathsep.join([*litConfig.path, config.environment["PATH"]])
        if litConfig.useValgrind:
            config.available_features |= (
                {"valgrind", "vg_leak"} if litConfig.valgrindLeakCheck else {"valgrind"}
            )
        return config

    def clone(self) -> TestingConfig:
        """One that a local configuration or a test can change as it likes."""
        import copy

        # Visiting each substitution would be most of the work, and pairs of strings cannot change.
        pairs = self.substitutions
        is_plain = all(type(pair) is tuple and type(pair[-1]) is str for pair in pairs)
        return copy.deepcopy(self, {id(pairs): list(pairs)} if is_plain else None)

    @property
    def root(self) -> TestingConfig:
        return self.parent.root if self.parent else self

    @property
    def recursiveExpansionLimit(self) -> int | None:
        return self._expansion_limit

    @recursiveExpansionLimit.setter
    def recursiveExpansionLimit(self, limit: int | None) -> None:
        if limit is not None and not isinstance(limit, int):
            raise ValueError(f"recursiveExpansionLimit must be either None or an integer (got <{limit}>)")
        if limit is not None and limit < 0:
            raise ValueError(f"recursiveExpansionLimit must be a non-negative integer (got <{limit}>)")
        self._expansion_limit = limit

    def load_from_path(self, path: str, litConfig: Any) -> None:
        path = os.fspath(path)
        try:
            with open(path, "rb") as file:
                source = file.read()
        except OSError as error:
            litConfig.fatal(f"unable to load config file: {path!r}: {error.strerror}")
        if source.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
            litConfig.fatal_at(path, "save this file as UTF-8, not UTF-16")
        try:
            self._execute(source, path, litConfig)
            self.finish(litConfig)
        except Exception as error:
            location, trace = describe_exception(error)
            litConfig.fatal_at(location or path, f"unable to parse config file {path!r}, traceback: {trace}")
        litConfig.dbg(f"... loaded config {path!r}")

    def _execute(self, source: bytes, path: str, lit_config: Any) -> None:
        # Real configurations use `os` and `sys` without importing them.
        names = {
            "os": os,
            "sys": sys,
            "SubstituteCaptures": SubstituteCaptures,
            "TestingConfig": TestingConfig,
        }
        scope = {**names, "__name__": __name__, "__file__": path, "config": self, "lit_config": lit_config}
        try:
            exec(compile(source, path, "exec", dont_inherit=True), scope)
        except SystemExit as request:
            # A bare `sys.exit()` leaves only the file.
            if request.args:
                raise

    def finish(self, litConfig: Any) -> None:
        self.name = str(self.name)
        for name, collection in _COLLECTIONS.items():
            setattr(self, name, collection(getattr(self, name)))
        for name in ("test_source_root", "test_exec_root"):
            if getattr(self, name) is not None:
                setattr(self, name, str(getattr(self, name)))
        retries = litConfig.maxRetriesPerTest
        if retries is not None and getattr(self, "test_retry_attempts", None) is None:
            self.test_retry_attempts = retries
