"""Helpers for configurations. Slow modules are imported only by the functions that need them."""

from __future__ import annotations

import os
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from typing import Any

from tslit import host

_BOOLEAN_WORDS = {
    **dict.fromkeys(["1", "on", "true", "yes"], True),
    **dict.fromkeys(["", "0", "off", "false", "no"], False),
}


def pythonize_bool(value: Any) -> bool:
    """Reads a truth value as CMake writes it."""
    if value is None or isinstance(value, (int, float)):
        return bool(value)
    if isinstance(value, str) and value.lower() in _BOOLEAN_WORDS:
        return _BOOLEAN_WORDS[value.lower()]
    raise ValueError(f'"{value}" is not a valid boolean')


def make_word_regex(word: str) -> str:
    return rf"\b{word}\b"


def usable_core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def abs_path_preserve_drive(path: Any) -> Any:
    return os.path.realpath(path) if isinstance(path, str) else path.resolve()


def listdir_files(
    dirname: str,
    suffixes: Iterable[str] | None = None,
    exclude_filenames: Iterable[str] | None = None,
    prefixes: Iterable[str] | None = None,
) -> Iterator[str]:
    endings = ("",) if suffixes is None else tuple(suffixes)
    beginnings = ("",) if prefixes is None else tuple(prefixes)
    excluded = set(exclude_filenames or ())
    for entry in os.scandir(dirname):
        name = entry.name
        if name.startswith(beginnings) and is_wanted_name(name, endings, excluded) and not entry.is_dir():
            yield name


def is_wanted_name(name: str, suffixes: Iterable[str], excluded: Container[str]) -> bool:
    return name.endswith(tuple(suffixes)) and name not in excluded and not name.startswith(".")


def which(command: str, paths: str | None = None) -> str | None:
    """Finds a file on a search path. It need not be executable."""
    search_path = os.environ.get("PATH") if paths is None else paths
    candidates = (os.path.join(folder, command) for folder in (search_path or os.defpath).split(os.pathsep))
    return next((os.path.abspath(path) for path in candidates if os.path.isfile(path)), None)


def checkToolsPath(dir: str, tools: Iterable[str]) -> bool:
    return all(os.path.exists(os.path.join(dir, tool)) for tool in tools)


def whichTools(tools: Sequence[str], paths: str) -> str | None:
    return next((folder for folder in paths.split(os.pathsep) if checkToolsPath(folder, tools)), None)


class ExecuteCommandTimeoutException(Exception):
    def __init__(self, msg: str, out: str, err: str, exitCode: int) -> None:
        super().__init__(msg)
        self.msg, self.out, self.err, self.exitCode = msg, out, err, exitCode


def executeCommand(
    command: str | Sequence[str],
    cwd: str | None = None,
    env: Mapping[str, str] | None = None,
    input: str | bytes | None = None,
    timeout: float = 0,
    redirect_stderr: bool = False,
) -> tuple[str, str, int]:
    """Runs a program, and returns its output, its errors and its exit code."""
    import subprocess

    def text(data: bytes | None) -> str:
        return to_string(data or b"")

    with subprocess.Popen(
        command,
        cwd=cwd,
        env=env,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT if redirect_stderr else subprocess.PIPE,
    ) as process:
        try:
            out, err = process.communicate(to_bytes(input or ""), timeout or None)
        except subprocess.TimeoutExpired:
            killProcessAndChildren(process.pid)
            out, err = process.communicate()
            message = f"Reached timeout of {timeout} seconds"
            raise ExecuteCommandTimeoutException(message, text(out), text(err), process.returncode) from None
    return text(out), text(err), process.returncode


def killProcessAndChildrenIsSupported() -> tuple[bool, str]:
    return True, ""


def killProcessAndChildren(pid: int) -> None:
    host.call("kill", pid=pid)


def to_string(value: Any) -> str:
    return value.decode(errors="replace") if isinstance(value, bytes) else str(value)


def to_bytes(value: str | bytes) -> bytes:
    return value.encode() if isinstance(value, str) else value


def mkdir_p(path: str) -> None:
    os.makedirs(path, exist_ok=True)


def isAIXTriple(target_triple: str) -> bool:
    return "aix" in target_triple


def isMacOSTriple(target_triple: str) -> bool:
    return any(system in target_triple for system in ("darwin", "macos"))


def _ask_xcrun(config: Any, question: str) -> str | None:
    if not isMacOSTriple(config.target_triple) or not which("xcrun"):
        return None
    out, _, exit_code = executeCommand(["xcrun", question, "--sdk", "macosx"])
    return None if exit_code else out.strip() or None


def usePlatformSdkOnDarwin(config: Any, lit_config: Any) -> None:
    sdk = _ask_xcrun(config, "--show-sdk-path")
    if sdk:
        lit_config.note(f"using SDKROOT: {sdk!r}")
        config.environment["SDKROOT"] = sdk


def findPlatformSdkVersionOnMacOS(config: Any, lit_config: Any) -> str | None:
    return _ask_xcrun(config, "--show-sdk-version")
