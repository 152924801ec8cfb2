"""The command line. Results go to standard output; progress and errors to standard error."""

import sys
from argparse import ArgumentParser
from importlib import import_module

from digitpad import terminal
from digitpad.errors import Cancelled, DigitpadError
from digitpad.terminal import say

# The files of this folder, each with its commands.
FILES = {
    "reading": ("read", "evaluate", "export"),
    "learning": ("train", "teach"),
    "checking": ("check",),
}


def main(words: list[str] | None = None) -> int:
    terminal.prepare()
    words = sys.argv[1:] if words is None else words
    args = _parser(words[0] if words else "").parse_args(words)
    try:
        return args.run(args) or 0
    except (KeyboardInterrupt, Cancelled):
        say("Stopped.")
        return 130
    except DigitpadError as error:
        say(f"digitpad: {str(error).rstrip('.')}.")
    except MemoryError:
        say("digitpad: there is not enough memory for that.")
    except BrokenPipeError:
        pass  # as in `digitpad read ... | head`
    return 1


def _parser(command: str) -> ArgumentParser:
    """A command imports only its own file, to start sooner. The help lists those of all."""
    parser = ArgumentParser("digitpad", description="With no command, opens the window.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for file in [file for file, own in FILES.items() if command in own] or FILES:
        import_module(f"digitpad.cli.{file}").add_commands(commands)
    return parser
