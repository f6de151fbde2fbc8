"""Gives each shard that runs on a machine a graphics card of its own."""

import getpass
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from itertools import count
from pathlib import Path

import locket

from lanedoku import _native

_devices = cache(_native.Gpu.devices)


@contextmanager
def own_card(gpu: bool | int | str) -> Iterator[bool | int | str]:
    """The value of `--gpu` for one shard: the number of the card that the fewest shards are using.

    A name limits the choice to the cards that have it. Workers are separate processes, so a shard holds
    its place by locking a file.
    """
    is_chosen = gpu is False or (len(str(gpu)) <= 2 and str(gpu).isdecimal())
    cards = [
        number
        for number, (name, is_software) in enumerate([] if is_chosen else _devices())
        if (not is_software if gpu is True else str(gpu).lower() in name.lower())
    ]
    with ExitStack() as held:
        for turn, gpu in ((turn, card) for turn in count() for card in cards) if len(cards) > 1 else []:
            path = Path(tempfile.gettempdir(), f"lanedoku-{getpass.getuser()}-gpu-{gpu}-{turn}.lock")
            with suppress(locket.LockError):
                held.enter_context(locket.lock_file(str(path), timeout=0))
                break
        yield gpu
