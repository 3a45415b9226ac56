"""Command lines as tslit's shell reads them, in the shapes that lit gives them."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from tslit import host

_QUOTATION_OR_BACKSLASH = re.compile(r"""("(?:[^"\\]|\\.)*"|'[^']*')|\\""")


@dataclass
class Command:
    args: list[str]
    redirects: list[tuple[tuple[Any, ...], str]]


@dataclass
class Pipeline:
    commands: list[Command]
    negate: bool = False
    pipe_err: bool = False


@dataclass
class Seq:
    lhs: Pipeline | Seq
    op: str
    rhs: Pipeline


def _with_plain_backslashes(text: str) -> str:
    return _QUOTATION_OR_BACKSLASH.sub(lambda found: found[1] or "'\\'", text)


def _operator_of(redirect: dict[str, Any]) -> tuple[Any, ...]:
    return tuple(redirect[field] for field in ("operator", "descriptor") if field in redirect)


def _command_of(parsed: dict[str, Any]) -> Command:
    if "subshell" in parsed:
        raise ValueError("lit.ShUtil has no form for a subshell")
    redirects = [(_operator_of(redirect), redirect["target"]["text"]) for redirect in parsed["redirects"]]
    return Command([word["text"] for word in parsed["words"]], redirects)


class ShLexer:
    def __init__(self, data: str, win32Escapes: bool = False) -> None:
        self._text = _with_plain_backslashes(data) if win32Escapes else data

    def lex(self) -> Iterator[str | tuple[Any, ...]]:
        """A word is a string, and an operator a tuple."""
        for token in host.call("lexCommand", text=self._text):
            if token["kind"] == "word":
                yield token["word"]["text"]
            else:
                yield _operator_of(token) or (token["kind"],)


class ShParser:
    def __init__(self, data: str, win32Escapes: bool = False, pipefail: bool = False) -> None:
        self._text = _with_plain_backslashes(data) if win32Escapes else data
        self._pipefail = pipefail

    def parse(self) -> Pipeline | Seq:
        parsed: Pipeline | Seq | None = None
        for step in host.call("parseCommand", text=self._text):
            pipeline = Pipeline([_command_of(command) for command in step["pipeline"]], False, self._pipefail)
            parsed = Seq(parsed, step["connector"], pipeline) if parsed else pipeline
        if parsed is None:
            raise ValueError("empty command")
        return parsed
