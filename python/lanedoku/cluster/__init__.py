"""Runs lanedoku's commands on a Dask cluster, into a folder of numbered parts.

The parts in order equal one machine's output. A second run redoes only what is missing or damaged.
"""

import sys
from importlib.util import find_spec

if _missing := [name for name in ("distributed", "fsspec", "pyarrow", "tqdm") if find_spec(name) is None]:
    _message = f"lanedoku.cluster needs {', '.join(_missing)}: pip install 'lanedoku[dask]'"
    # `python -m` imports this package before `__main__` could catch anything, and meanwhile argv is ["-m"].
    if sys.argv[:1] == ["-m"] and __name__ in sys.orig_argv:
        print(_message, file=sys.stderr)
        sys.exit(2)
    raise ModuleNotFoundError(_message, name=_missing[0])

from lanedoku.cluster._calls import dedupe, generate, rate, run, solve
from lanedoku.cluster._run import Run

__all__ = ["Run", "dedupe", "generate", "rate", "run", "solve"]
