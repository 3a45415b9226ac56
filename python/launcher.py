#!/usr/bin/env python3
"""Starts tslit, for builds that run lit with Python: `cmake -DLLVM_EXTERNAL_LIT=/path/to/launcher.py`."""

from lit.main import main

main()
