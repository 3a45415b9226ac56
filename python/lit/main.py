"""The entry point that `llvm-lit` scripts call. It hands the command line over to tslit."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

BUILTIN_PARAMS_VARIABLE = "TSLIT_BUILTIN_PARAMS"
_COMMAND = os.path.normpath(os.path.join(os.path.realpath(__file__), "../../../dist/tslit.js"))


def main(builtin_params: Mapping[str, Any] | None = None) -> NoReturn:
    """`builtin_params` are defaults for `--param`, and need not be strings: `config_map` is a dictionary."""
    node = os.environ.get("TSLIT_NODE") or "node"
    environment = {"TSLIT_PYTHON": sys.executable, **os.environ}
    environment["TSLIT_PROGRAM_NAME"] = os.path.basename(sys.argv[0])
    environment[BUILTIN_PARAMS_VARIABLE] = json.dumps(builtin_params or {}, default=str)
    sys.stdout.flush()
    try:
        os.execvpe(node, [node, _COMMAND, *sys.argv[1:]], environment)
    except OSError as error:
        print(f"tslit: cannot start '{node}': {error.strerror} (TSLIT_NODE names another)", file=sys.stderr)
        sys.exit(2)
