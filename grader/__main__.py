"""The `grader` command's process."""

import atexit
import gc
import os
import sys


def run() -> None:
    # Starting makes many objects and no garbage, and Python's tidy exit frees them one by one.
    gc.set_threshold(100_000)
    from grader.cli import main

    try:
        main(prog_name="grader")
    except SystemExit as leaving:
        atexit._run_exitfuncs()
        for stream in filter(None, (sys.stdout, sys.stderr)):
            stream.flush()
        os._exit(int(leaving.code or 0))


if __name__ == "__main__":
    run()
