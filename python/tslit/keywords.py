"""The keywords that a test format adds to RUN and its kin. `lit.TestRunner` offers these names."""

from __future__ import annotations

from typing import Any, Callable

from lit.BooleanExpression import BooleanExpression
from tslit import host


def buildPdbgCommand(msg: str, cmd: str) -> str:
    """Labels a command with what the transcript is to call it."""
    return f"%dbg({msg}) {cmd}"


class ExpandableScriptDirective:
    def __init__(self, start_line_number: int, end_line_number: int, keyword: str) -> None:
        self.start_line_number = start_line_number
        self.end_line_number = end_line_number
        self.keyword = keyword


class CommandDirective(ExpandableScriptDirective):
    def __init__(self, start_line_number: int, end_line_number: int, keyword: str, line: str) -> None:
        super().__init__(start_line_number, end_line_number, keyword)
        self.command = line.rstrip()


class SubstDirective(ExpandableScriptDirective):
    def __init__(
        self, start_line_number: int, end_line_number: int, keyword: str, new_subst: bool, line: str
    ) -> None:
        super().__init__(start_line_number, end_line_number, keyword)
        self.new_subst, self.body = new_subst, line
        self.name, _, self.value = (part.strip() for part in line.partition("="))


def directive_of(step: dict[str, Any], keyword: str | None = None) -> ExpandableScriptDirective:
    """Converts one of tslit's `Step`s, which a keyword of the format's own may have given."""
    place = step["line"], step["lastLine"], keyword or step["keyword"]
    if step["keyword"] == "RUN:":
        return CommandDirective(*place, buildPdbgCommand(f"{place[2]} at line {place[0]}", step["text"]))
    return SubstDirective(*place, step["keyword"] == "DEFINE:", step["text"])


def step_of(directive: ExpandableScriptDirective | str) -> dict[str, Any]:
    """The opposite. A command keeps its label."""
    if isinstance(directive, SubstDirective):
        keyword, text = "DEFINE:" if directive.new_subst else "REDEFINE:", directive.body
    else:
        keyword, text = (
            "RUN:",
            directive.command if isinstance(directive, CommandDirective) else str(directive),
        )
    line, last_line = (getattr(directive, f"{end}_line_number", 0) for end in ("start", "end"))
    return {"keyword": keyword, "text": text, "line": line, "lastLine": last_line}


class ParserKind:
    TAG, COMMAND, LIST, SPACE_LIST, BOOLEAN_EXPR, INTEGER, CUSTOM, DEFINE, REDEFINE = range(9)


_KIND_NAMES = {kind: name for name, kind in vars(ParserKind).items() if name.isupper()}
_STEP_KEYWORDS = {ParserKind.COMMAND: "RUN:", ParserKind.DEFINE: "DEFINE:", ParserKind.REDEFINE: "REDEFINE:"}


def _integer(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise ValueError(f"INTEGER parser requires the input to be an integer (got {text})") from None


def _conditions(text: str) -> list[str]:
    conditions = [part.strip() for part in text.split(",") if part.strip()]
    for condition in conditions:
        if condition != "*":
            BooleanExpression.evaluate(condition, ())
    return conditions


_ITEM_READERS: dict[int, Callable[[str], list[Any]]] = {
    ParserKind.LIST: lambda text: [item.strip() for item in text.split(",")],
    ParserKind.SPACE_LIST: lambda text: [item.strip() for item in text.split(" ") if item.strip()],
    ParserKind.INTEGER: lambda text: [_integer(text)],
    ParserKind.BOOLEAN_EXPR: _conditions,
}


class IntegratedTestKeywordParser:
    """Collects the lines of one keyword. A list given as `initial_value` is added to in place."""

    def __init__(
        self,
        keyword: str,
        kind: int,
        parser: Callable[[int, str, Any], Any] | None = None,
        initial_value: Any = None,
    ) -> None:
        endings = {ParserKind.TAG: (".",), ParserKind.CUSTOM: (":", ".")}.get(kind, (":",))
        if kind not in _KIND_NAMES:
            raise ValueError(f"Unknown kind '{kind}'")
        if not keyword.endswith(endings):
            wanted = " or ".join(map(repr, endings))
            raise ValueError(f"Keyword '{keyword}' of kind '{_KIND_NAMES[kind]}' must end in {wanted}")
        if (parser is None) == (kind == ParserKind.CUSTOM):
            raise ValueError("a custom parser must be given for ParserKind.CUSTOM, and for no other kind")
        self.keyword, self.kind, self.parser, self.value = keyword, kind, parser, initial_value
        self.parsed_lines: list[tuple[int, str]] = []
        self.continued_lines: list[tuple[int, str]] = []

    def getValue(self) -> Any:
        return self.value

    def parseLine(self, line_number: int, line: str) -> None:
        self.parsed_lines.append((line_number, line))
        try:
            if self.parser:
                self.value = self.parser(line_number, line, self.value)
            elif self.kind == ParserKind.TAG:
                self.value = self.value or not line.strip()
            else:
                self.value = [] if self.value is None else self.value
                self.value.extend(self._items(line_number, line))
        except ValueError as error:
            raise ValueError(f"{error}\nin {self.keyword} directive on test line {line_number}") from None

    def _items(self, line_number: int, line: str) -> list[Any]:
        can_continue = self.kind in _STEP_KEYWORDS or self.kind == ParserKind.BOOLEAN_EXPR
        self.continued_lines.append((line_number, line))
        if can_continue and line.rstrip().endswith("\\"):
            return []
        lines, self.continued_lines = self.continued_lines, []
        if self.kind in _STEP_KEYWORDS:
            step = host.call("joinStep", keyword=_STEP_KEYWORDS[self.kind], lines=lines)
            return [directive_of(step, self.keyword)]
        start = "".join(text.strip()[:-1] for _, text in lines[:-1])
        return _ITEM_READERS[self.kind](start + line.lstrip() if start else line)
