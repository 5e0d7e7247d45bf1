"""The entry point of `warodds` and `python -m warodds`."""

import errno
import gc
import os
import sys
import warnings
from typing import TextIO

_INTERRUPTED = 130
_READER_GONE = (errno.EPIPE, errno.EINVAL)  # the second is Windows' word for a closed pipe


def main() -> None:
    """Run the command line. No state of a pipe or of standard error changes its verdict."""
    try:
        # Most of a short run is spent importing, so Ctrl-C must be caught here too. Imports
        # leave no garbage, and looking for it among sympy's objects takes a tenth of the run.
        gc.disable()
        # sympy and mpmath would load gmpy2 for every command, and only a few gain by it.
        os.environ.setdefault("SYMPY_GROUND_TYPES", "python")
        os.environ.setdefault("MPMATH_NOGMPY", "1")
        from warodds.cli.app import BAD_INPUT, run

        gc.freeze()
        gc.set_threshold(100_000)  # a long list's claims are many, and none is garbage
        gc.enable()
        warnings.simplefilter("ignore")  # libraries warn of styles and glyphs that they pass over

        reply = run(None if sys.argv[1:] else ["--help"])
        fault = _write(sys.stdout, reply.output)
        if fault and fault not in _READER_GONE:
            problem = f"cannot write the output: {os.strerror(fault)}."
            reply = reply._replace(code=BAD_INPUT, problems=[*reply.problems, problem])
        _write(sys.stderr, reply.cautions + reply.errors)
        sys.exit(reply.code)
    except KeyboardInterrupt:
        sys.exit(_INTERRUPTED)


def _write(stream: TextIO | None, text: str) -> int | None:
    """Write UTF-8 whatever the locale, and return the number of any error."""
    if stream is None or not text:
        return errno.EBADF if text else None
    try:
        stream.buffer.write(text.encode("utf-8", "backslashreplace"))
        stream.flush()
    except OSError as error:
        # Python flushes again at exit, and would then change the exit code.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
        return error.errno
    return None


if __name__ == "__main__":
    main()
