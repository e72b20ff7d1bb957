"""The `xojudge` command."""

import signal
import sys

from ._native import run_command_line


def main() -> int:
    # Python's own Ctrl-C handler would not run until the command had returned.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Python ignores this signal, and a solver would inherit that.
    if sys.platform != "win32":
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    return run_command_line(["xojudge", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
