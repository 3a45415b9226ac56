"""The part of `llvm_config` that sets up the environment and finds tools."""

from __future__ import annotations

import errno
import os
import re
import sys
from collections.abc import Iterable, Sequence
from typing import Any

from lit import util
from lit.llvm.subst import FindTool, ToolSubst

_ERROR_NAMES = ("ENOENT", "EISDIR", "EINVAL", "EACCES")


def _listed(value: str | Iterable[str]) -> list[str]:
    return [value] if isinstance(value, str) else list(value)


class ToolSetup:
    def __init__(self, lit_config: Any, config: Any) -> None:
        self.lit_config, self.config = lit_config, config

    def with_environment(self, variable: str, value: Any, append_path: bool = False) -> None:
        """Despite its name, `append_path` puts the folders first, moving any that are there already."""
        environment = self.config.environment
        if append_path:
            present = environment[variable].split(os.pathsep) if environment.get(variable) else []
            added = list(dict.fromkeys(map(os.path.normpath, _listed(value))))
            kept = [folder for folder in map(os.path.normpath, present) if folder not in added]
            value = os.pathsep.join(added + kept)
        environment[variable] = value

    def with_system_environment(self, variables: str | Iterable[str], append_path: bool = False) -> None:
        for name in filter(os.environ.get, _listed(variables)):
            self.with_environment(name, os.environ[name], append_path)

    def clear_environment(self, variables: Iterable[str]) -> None:
        for name in variables:
            self.config.environment.pop(name, None)

    def _run(self, command: Sequence[str]) -> tuple[str, str, int]:
        try:
            return util.executeCommand(command, env=self.config.environment)
        except OSError as error:
            self.lit_config.fatal(f"Could not run process {command}: {error.strerror}")
            raise

    def get_process_output(self, command: Sequence[str]) -> tuple[str, str]:
        return self._run(command)[:2]

    def check_process_success(self, command: Sequence[str]) -> bool:
        return self._run(command)[2] == 0

    def feature_config(self, features: Sequence[tuple[str, Any]]) -> None:
        """Asks llvm-config each option. A function, or features by pattern, turn its answer into features."""
        program = os.path.join(self.config.llvm_tools_dir, "llvm-config")
        answers = self.get_process_output([program, *(option for option, _ in features)])[0].split("\n")
        for (_, rule), answer in zip(features, answers):
            found = rule(answer) if callable(rule) else (rule[key] for key in rule if re.search(key, answer))
            self.config.available_features.update(found)

    def add_tool_substitutions(
        self, tools: Iterable[str | ToolSubst], search_dirs: str | Sequence[str] | None = None
    ) -> bool:
        """False, with nothing added, if a tool whose `unresolved` is "break" is missing."""
        path = os.pathsep.join(_listed(search_dirs or self.config.llvm_tools_dir))
        added = []
        for tool in tools:
            resolved = (tool if isinstance(tool, ToolSubst) else ToolSubst(tool)).resolve(self, path)
            if resolved:
                pattern, lead, command = resolved
                if not command:
                    return False
                added.append((pattern, lead + command))
        self.config.substitutions += added
        return True

    def add_err_msg_substitutions(self) -> None:
        given = getattr(self.config, "errc_messages", "")
        texts = given.split(";") if given else [os.strerror(getattr(errno, name)) for name in _ERROR_NAMES]
        self.config.substitutions += [
            (f"%errc_{name}", f"'{text}'") for name, text in zip(_ERROR_NAMES, texts)
        ]

    def use_default_substitutions(self) -> None:
        self.config.substitutions.append(("%python", f'"{sys.executable}"'))
        # These two are also ordinary words, so they are replaced only after a pipe.
        piped = [
            ToolSubst(rf"\| \b{name}\b", FindTool(name), verbatim=True, unresolved="fatal")
            for name in ("count", "not")
        ]
        self.add_tool_substitutions([ToolSubst("FileCheck", unresolved="fatal"), *piped])
        self.add_err_msg_substitutions()

    def use_llvm_tool(
        self,
        name: str,
        search_env: str | None = None,
        required: bool = False,
        quiet: bool = False,
        search_paths: Sequence[str] | None = None,
        use_installed: bool = False,
    ) -> str | None:
        """Tries the tests' variable `search_env`, then the build's folders, then perhaps the tests' PATH."""
        environment = self.config.environment
        path: str | None = environment.get(search_env)
        if not path:
            folders = [self.config.llvm_tools_dir] if search_paths is None else search_paths
            path = util.which(name, os.pathsep.join(folders))
        if not path and use_installed:
            path = util.which(name, environment["PATH"])
        if path:
            path = os.path.normpath(path)
            if not quiet:
                self.lit_config.note(f"using {name}: {path}")
        elif required:
            advice = f", try setting {search_env} in your environment" if search_env else ""
            self.lit_config.fatal(f"couldn't find '{name}' program{advice}")
        return path

    def _folders(self, kind: str, *owners: str) -> list[str]:
        """The values of those `NAME_dir` attributes that are set: the suite's own, then the others'."""
        names = [f"{self.config.name.lower()}_{kind}", *owners]
        return list(filter(None, (getattr(self.config, f"{name}_dir", None) for name in names)))
