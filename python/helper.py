"""Started by tslit. Being a script puts this folder, and so our `lit`, first on the import path."""

import sys

try:
    # Ctrl-C may come while this loads.
    from tslit.server import serve

    serve()
except (KeyboardInterrupt, ConnectionError):
    sys.exit(1)
