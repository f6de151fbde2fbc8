"""The `lanedoku` command, as the wheel installs it."""

import sys

from lanedoku import _native


def main() -> int:
    """Run the command line and return its exit code."""
    return _native.run(["lanedoku", *sys.argv[1:]], [sys.executable, "-m", "lanedoku"])


if __name__ == "__main__":
    sys.exit(main())
