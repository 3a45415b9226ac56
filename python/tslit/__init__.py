"""The Python side of tslit: it evaluates configurations and hands them over as data."""
