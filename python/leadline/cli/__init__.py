"""The `leadline` command. Results go to standard output, and remarks to standard error."""

import argparse
import io
import os
import sys
import warnings
from collections.abc import Sequence
from importlib import metadata

from . import demo, depth, fit, outliers
from .output import remark


def main(arguments: Sequence[str] | None = None) -> int:
    parser = argparse.ArgumentParser(prog="leadline", description="Exact robust statistics.")
    parser.add_argument("--version", action="version", version=metadata.version("leadline"))
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for module in [demo, fit, depth, outliers]:
        name = module.__name__.rpartition(".")[2]
        command = commands.add_parser(name, help=module.__doc__, description=module.__doc__)
        module.add_arguments(command)
        command.add_argument("--plot", metavar="FILE", help="draw the result, as PNG, SVG or PDF")
        command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with warnings.catch_warnings():
            warnings.showwarning = lambda message, *_: remark(f"warning: {message}")
            options.run(options)
        sys.stdout.flush()
    except BrokenPipeError:  # as under `head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    except (ValueError, TypeError, OSError, RuntimeError, MemoryError, ImportError) as error:
        remark(f"error: {error}")
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
