"""`digitpad` alone opens the window; with a command, it needs no display and no Qt."""

import os
import sys


def main() -> None:
    # Set before numpy loads, it spares starting threads that training would only switch off.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if len(sys.argv) > 1:
        from digitpad import cli

        sys.exit(cli.main())
    from digitpad.gui import launch

    sys.exit(launch.main())


if __name__ == "__main__":
    main()
