"""Started by tslit. Being a script puts this folder, and so our `lit`, first on the import path."""

import sys

# Configurations reach this after a bare `import lit`.
import lit.formats  # noqa: F401
from tslit.server import serve

try:
    serve()
except (KeyboardInterrupt, ConnectionError):
    sys.exit(1)
