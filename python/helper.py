"""Started by tslit. Being a script puts this folder, and so our `lit`, first on the import path."""

import sys

from tslit.server import serve

try:
    serve()
except (KeyboardInterrupt, ConnectionError):
    sys.exit(1)
