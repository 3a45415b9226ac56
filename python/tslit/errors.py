"""Locates messages and exceptions in the user's files, leaving ours out."""

from __future__ import annotations

import os
import sys
from types import FrameType

_OUR_FOLDER = os.path.dirname(os.path.dirname(__file__)) + os.sep


def _is_ours(filename: str) -> bool:
    return filename.startswith(_OUR_FOLDER)


def caller_location() -> str | None:
    frame: FrameType | None = sys._getframe()
    while frame and _is_ours(frame.f_code.co_filename):
        frame = frame.f_back
    return f"{os.path.abspath(frame.f_code.co_filename)}:{frame.f_lineno}" if frame else None


def describe_exception(error: BaseException) -> tuple[str | None, str]:
    """Where the user's outermost code was when the error came, and the traceback of that code."""
    import traceback

    report = traceback.TracebackException.from_exception(error)
    link: traceback.TracebackException | None = report
    while link:
        link.stack[:] = [frame for frame in link.stack if not _is_ours(frame.filename)]
        link = link.__cause__ or link.__context__

    location = None
    if report.stack:
        location = f"{report.stack[0].filename}:{report.stack[0].lineno}"
    elif isinstance(error, SyntaxError) and error.filename:
        location = f"{error.filename}:{error.lineno}"
    return location, "".join(report.format()) + _remark_on_missing_api(error)


def _remark_on_missing_api(error: BaseException) -> str:
    import re

    if not isinstance(error, (AttributeError, ImportError)):
        return ""
    found = re.match(
        r"No module named '(?P<module>lit\..*)'"
        r"|module '(?P<owner>lit\b.*)' has no attribute '(?P<member>\w+)'"
        r"|cannot import name '(?P<name>\w+)' from '(?P<source>lit\b.*?)'"
        r"|'(?P<type>LitConfig|LLVMConfig)' object has no attribute '(?P<attribute>\w+)'",
        str(error),
    )
    if not found:
        return ""
    parts = found.group("module", "owner", "member", "source", "name", "type", "attribute")
    return f"tslit does not provide {'.'.join(filter(None, parts))}\n"
