"""The entry point that `llvm-lit` scripts call. It hands the command line over to tslit."""

from __future__ import annotations

import json
import os
import sys
from collections.abc import Mapping
from typing import Any, NoReturn

from tslit import node

BUILTIN_PARAMS_VARIABLE = "TSLIT_BUILTIN_PARAMS"


def main(builtin_params: Mapping[str, Any] | None = None) -> NoReturn:
    """`builtin_params` are defaults for `--param`, and need not be strings: `config_map` is a dictionary."""
    command = node.command_of("tslit")
    environment = {"TSLIT_PYTHON": sys.executable, **os.environ}
    environment["TSLIT_PROGRAM_NAME"] = os.path.basename(sys.argv[0])
    environment[BUILTIN_PARAMS_VARIABLE] = json.dumps(builtin_params or {}, default=str)
    sys.stdout.flush()
    try:
        os.execvpe(command[0], [*command, *sys.argv[1:]], environment)
    except OSError as error:
        print(node.describe_start_failure(command, error), file=sys.stderr)
        sys.exit(2)
