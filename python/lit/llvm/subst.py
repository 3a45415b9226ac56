"""Substitutions that replace a tool's name with the path of the one under test."""

from __future__ import annotations

import os
import re
from collections.abc import Sequence
from typing import Any

from lit import util


class FindTool:
    """The command for a tool: the parameter of that name, or else the file in the folders searched."""

    def __init__(self, name: str) -> None:
        self.name = name

    def resolve(self, config: Any, dirs: str) -> str | None:
        command: str | None = config.lit_config.params.get(self.name)
        if command is None:
            command = self._look_up(config, dirs)
        if command and self.name == "llc" and os.environ.get("LLVM_ENABLE_MACHINE_VERIFIER") == "1":
            return f"{command} -verify-machineinstrs"
        return command

    def _look_up(self, config: Any, dirs: str) -> str | None:
        """A tool from LLVM's own folder is one that tslit may stand in for. A project's namesake is not."""
        path = util.which(self.name, dirs)
        llvm_folder = getattr(config.config, "llvm_tools_dir", None)
        if self.name not in config.lit_config.own_tools or not llvm_folder:
            return path
        llvms = os.path.abspath(os.path.join(llvm_folder, self.name))
        if path not in (None, llvms):
            return path
        config.config.tool_aliases[llvms] = self.name
        return llvms


def _none_of(characters: str | None, direction: str) -> str:
    return f"(?{direction}!({'|'.join(map(re.escape, characters))}))" if characters else ""


class ToolSubst:
    """Replaces `key` as a whole word, unless a character of `pre` comes before it or one of `post` after.

    `unresolved` says what happens if the tool is not found: "warn", "fatal", "ignore", or "break", which
    drops the whole group that is being added.
    """

    def __init__(
        self,
        key: str,
        command: Any = None,
        pre: str | None = ".-^/\\<",
        post: str | None = "-.",
        verbatim: bool = False,
        unresolved: str = "warn",
        extra_args: Sequence[str] | None = None,
    ) -> None:
        self.key, self.unresolved, self.extra_args = key, unresolved, extra_args
        self.command = FindTool(key) if command is None else command
        self.was_resolved = False
        word = re.sub(r"^(\W*)(.*\w).*", r"\1\\b\2\\b", key)
        self.regex = key if verbatim else _none_of(pre, "<") + word + _none_of(post, "")

    def resolve(self, config: Any, search_dirs: str) -> tuple[str, str, str | None] | None:
        """The pattern, the text to keep before the command, and the command. None if there is none to add."""
        word = re.fullmatch(r"\W*?\\b(\S+)\\b\W*", self.regex)
        if not word:
            return None
        is_search = isinstance(self.command, FindTool)
        command = self.command.resolve(config, search_dirs) if is_search else str(self.command)
        if command:
            command = " ".join([command, *(self.extra_args or ())])
        elif self.unresolved == "ignore":
            return None
        elif self.unresolved != "break":
            command = self._report_missing(config, word[1], search_dirs)
        self.was_resolved = bool(command)
        return self.regex, "| " if re.match(r"\\?\| ", self.regex) else "", command

    def _report_missing(self, config: Any, name: str, search_dirs: str) -> str:
        reports = {"warn": config.lit_config.note, "fatal": config.lit_config.fatal}
        if self.unresolved not in reports:
            raise ValueError(
                f"ToolSubst's unresolved must be warn, fatal, ignore or break: {self.unresolved!r}"
            )
        reports[self.unresolved](f"Did not find {name} in {search_dirs}")
        return str(os.path.join(config.config.llvm_tools_dir, name))
