"""Gives each shard that runs on a machine a graphics card of its own."""

import getpass
import itertools
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import locket

from lanedoku import _native


@cache
def _devices() -> list[tuple[str, bool]]:
    return _native.Gpu.devices()


@contextmanager
def own_card(gpu: bool | int | str) -> Iterator[bool | int | str]:
    """The value of `--gpu` for one shard: the number of the card that the fewest shards are using.

    A name limits the choice to the cards that have it. Workers are separate processes, so a shard holds
    its place by locking a file.
    """
    if gpu is False or (len(str(gpu)) <= 2 and str(gpu).isdecimal()):
        yield gpu
        return
    cards = [
        number
        for number, (name, is_software) in enumerate(_devices())
        if (not is_software if gpu is True else str(gpu).lower() in name.lower())
    ]
    if len(cards) < 2:
        yield gpu
        return
    for turn in itertools.count():
        for card in cards:
            path = Path(tempfile.gettempdir(), f"lanedoku-{getpass.getuser()}-gpu-{card}-{turn}.lock")
            lock = locket.lock_file(str(path), timeout=0)
            try:
                lock.acquire()
            except locket.LockError:
                continue
            try:
                yield card
            finally:
                lock.release()
            return
