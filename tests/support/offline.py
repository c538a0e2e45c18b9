"""Loaded as `sitecustomize` by each Python that a test starts: refuses and notes any way out."""

import os
import sys

_LOOPBACK = (None, "", "localhost", "127.0.0.1", "::1")


def _watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
        host = arguments[1][0] if isinstance(arguments[1], tuple) else None
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        host = arguments[0]
    else:
        return
    if host not in _LOOPBACK:
        _note(f"refused {host}")
        raise OSError("The tests allow no connection off loopback.")


def _note(line):
    with open(os.environ["WAYS_OUT_LOG"], "a") as log:  # noqa: PTH123
        print(line, file=log)


if __name__ == "sitecustomize":
    _note(f"watched {' '.join(sys.orig_argv[1:])!r}")
    sys.addaudithook(_watch)
