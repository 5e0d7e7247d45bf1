"""The entry point of `warodds` and `python -m warodds`."""

import gc
import os
import sys

_INTERRUPTED = 130


def main() -> None:
    """Run the command line, ending quietly on Ctrl-C or a closed pipe."""
    code = 0
    try:
        # Most of a short run is spent importing, so Ctrl-C must be caught here too. Imports
        # leave no garbage, and looking for it among sympy's objects takes a tenth of the run.
        gc.disable()
        from warodds.cli.app import run

        gc.freeze()
        gc.enable()

        code, output, problems = run(sys.argv[1:])
        sys.stderr.writelines(f"Error: {problem}\n" for problem in problems)
        sys.stdout.buffer.write(output.encode("utf-8", "backslashreplace"))
        sys.stdout.flush()
    except KeyboardInterrupt:
        code = _INTERRUPTED
    except OSError as error:
        # Python flushes again at exit, and would complain a second time.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            print(f"Error: cannot write the output: {error.strerror}.", file=sys.stderr)
            code = 2
    sys.exit(code)


if __name__ == "__main__":
    main()
