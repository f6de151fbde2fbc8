"""The `gpu` option of the batch calls."""

import atexit
import warnings
import weakref
from functools import cache
from typing import Any, TypeAlias

from lanedoku import _native


class Gpu:
    """A graphics card that works beside the CPU, and what it has done so far. It changes no result.

    Without a name, it is the best one, and is opened in the background once a call is long and hard enough.
    With a name, it is the device whose name contains that, and with a number from 0 that one in the list.
    Calls then wait for it; if there is none, the `ValueError` lists the devices. `gpu=True`, `gpu="name"`
    and `gpu=1` use a `Gpu` that is kept for the process.
    """

    def __init__(self, name: str | None = None) -> None:
        self._handle = _native.Gpu(name)
        self._has_warned = False
        _alive.add(self)

    @property
    def name(self) -> str | None:
        """The device's name, once one is chosen."""
        return self._handle.report()[0]

    @property
    def answered(self) -> int:
        """The jobs whose answer came from the device. A job is one puzzle to solve, count or minimize."""
        return self._handle.report()[1]

    @property
    def handed_back(self) -> int:
        """The jobs that were sent to the device, and then done by the CPU."""
        return self._handle.report()[2]

    @property
    def failure(self) -> str | None:
        """Why the device cannot be used, or no longer."""
        return self._handle.report()[3]

    def __repr__(self) -> str:
        return f"<Gpu: {self._handle}>"


GpuLike: TypeAlias = bool | int | str | Gpu | None

_alive: weakref.WeakSet[Gpu] = weakref.WeakSet()
_kept = cache(Gpu)


def call_on(option: GpuLike, name: str, arguments: dict[str, Any]) -> Any:
    """Make one of the extension's calls. Afterwards warn, once, if the device has failed."""
    if option is None or option is False:
        return _native.call(name, arguments)
    if not isinstance(option, Gpu | int | str):
        raise TypeError(f"gpu must be True, False, a name, a number or a Gpu, not {type(option).__name__}")
    gpu = option if isinstance(option, Gpu) else _kept(None if option is True else str(option))
    found = _native.call(name, arguments | {"gpu": gpu._handle})
    if gpu.failure is not None and not gpu._has_warned:
        gpu._has_warned = True
        warnings.warn(f"{gpu.failure}; the CPU does the work", RuntimeWarning, stacklevel=3)
    return found


@atexit.register
def _close_all() -> None:
    """Ends the devices' threads, since the exit unloads the driver that they may be in."""
    for gpu in _alive:
        # A call from a later exit handler still finds a handle.
        gpu._handle = _native.Gpu(None)
