"""The command `tura`."""

import sys

from . import _native


def main() -> int:
    return _native.main(["tura", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
