"""Where tslit's programs are."""

from __future__ import annotations

import os


def command_of(program: str) -> list[str]:
    """The command that starts one of the programs in dist/."""
    path = os.path.normpath(os.path.join(os.path.realpath(__file__), f"../../../dist/{program}.js"))
    return [os.environ.get("TSLIT_NODE") or "node", path]


def describe_start_failure(command: list[str], error: OSError) -> str:
    return f"tslit: cannot start '{command[0]}': {error.strerror} (TSLIT_NODE names another)"
