"""Keeps a Python process on 127.0.0.1, when this folder is on its PYTHONPATH.

Any other address is refused before the system sees it. Every use is also noted in the file that
SOCKET_LOG names, since the caller may swallow the refusal.
"""

import os
import sys

LOOPBACK = "127.0.0.1"


def audit(event, arguments):
    if event in ("socket.bind", "socket.connect", "socket.sendto") and isinstance(arguments[1], tuple):
        host = arguments[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    with open(os.environ["SOCKET_LOG"], "a") as log:  # noqa: PTH123
        print(os.getpid(), event, repr(host), file=log)
    if host != LOOPBACK:
        raise PermissionError(f"{event} of {host!r}")


sys.addaudithook(audit)
