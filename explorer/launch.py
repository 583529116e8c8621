"""The `ddcrp-explorer` command."""

import argparse
import contextlib
import os
import socket
import threading
import webbrowser
from collections.abc import Sequence

LOOPBACK = "127.0.0.1"
EVERYWHERE = "0.0.0.0"
USUAL_PORTS = range(8501, 8551)


def parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="ddcrp-explorer", description="Open the ddCRP Explorer.")
    parser.add_argument(
        "--port", type=int, metavar="N", help="the port (default: the first free one from 8501)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    return parser


def free_port(address: str, ports: Sequence[int]) -> int | None:
    """The first of `ports` that can be bound. Port 0 stands for any."""
    for port in ports:
        with contextlib.suppress(OSError), socket.create_server((address, port)) as probe:
            return probe.getsockname()[1]
    return None


def main(arguments: Sequence[str] | None = None) -> None:
    command = parser()
    args = command.parse_args(arguments)
    if args.port is not None and not 0 <= args.port <= 65535:
        command.error("--port must be from 0 to 65535")
    address = LOOPBACK
    port = free_port(address, USUAL_PORTS if args.port is None else [args.port])
    if port is None:
        which = f"port {args.port} is" if args.port else f"ports {USUAL_PORTS[0]} to {USUAL_PORTS[-1]} are"
        command.exit(2, f"ddcrp-explorer: {which} busy or not allowed; choose another with --port\n")
    url = f"http://{LOOPBACK}:{port}"

    def announce() -> None:
        print(f"ddCRP Explorer is at {url}  (Ctrl+C stops it)", flush=True)
        if not args.no_browser:
            threading.Thread(target=webbrowser.open, args=[url], daemon=True).start()

    # Visitors are served on threads of their own, and BLAS's idle threads would spin against them.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from explorer.server import serve  # Slow to import, and --help does not need it.

    with contextlib.suppress(KeyboardInterrupt):
        serve(address, port, announce)


if __name__ == "__main__":
    main()
