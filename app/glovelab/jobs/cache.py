"""A memory cache that is bounded in bytes and computes each value once, however many threads ask."""

import math
import mmap
import sys
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import fields, is_dataclass
from enum import Enum
from functools import cache
from itertools import islice
from typing import Any, Final, TypeVar

import numpy as np
from numpy.typing import NDArray

T = TypeVar("T")
CacheKey = tuple[Hashable, ...]

MISSING: Final = object()
LARGE = 1 << 20
_ENTRY_OVERHEAD = 500
_SAMPLE = 8
_LEAVES = (str, bytes, int, float, type(None), np.generic, Enum, type)


def nbytes(value: Any, depth: int = 8) -> int:
    """Roughly how many bytes `value` keeps alive. A long collection is judged by a few of its items."""
    if isinstance(value, _LEAVES) or depth == 0:
        return sys.getsizeof(value)
    if isinstance(value, np.ndarray):
        return 128 + (0 if isinstance(value, np.memmap) else value.nbytes)
    if isinstance(value, list | tuple):
        sample = value[:: len(value) // _SAMPLE or 1]
    elif isinstance(value, dict):
        sample = list(islice(value.items(), 4 * _SAMPLE))
    elif isinstance(value, set | frozenset):
        sample = list(islice(value, _SAMPLE))
    elif hasattr(value, "__dict__"):
        return 200 + sum(nbytes(part, depth - 1) for part in list(vars(value).values()))
    elif is_dataclass(value):
        return 200 + sum(nbytes(getattr(value, field.name), depth - 1) for field in fields(value))
    else:
        return sys.getsizeof(value)
    sampled = sum(nbytes(item, depth - 1) for item in sample)
    return sys.getsizeof(value) + sampled * len(value) // max(len(sample), 1)


def mapped_array(*shape: int) -> NDArray[np.float64]:
    """An empty array whose memory, if it is large, goes back to the system when it is dropped.

    glibc puts blocks of up to 32 MB on its heap and keeps the holes that they leave, so a process that
    caches arrays of many sizes would go on growing long after the cache was full.
    """
    size = 8 * math.prod(shape)
    return np.empty(shape) if size < LARGE else np.frombuffer(mmap.mmap(-1, size)).reshape(shape)


class _Shelf:
    """Values with their weights, the least recently used first."""

    def __init__(self) -> None:
        self.entries: OrderedDict[CacheKey, tuple[Any, int]] = OrderedDict()
        self.bytes = 0

    def put(self, key: CacheKey, value: Any, weight: int) -> None:
        self.bytes += weight - self.entries.get(key, (None, 0))[1]
        self.entries[key] = value, weight

    def drop(self, key: CacheKey) -> None:
        self.bytes -= self.entries.pop(key)[1]

    def trim(self, room: int) -> None:
        # The newest stays whatever it weighs: a request holds it anyway, and the next would load it again.
        while self.bytes > room and len(self.entries) > 1:
            self.drop(next(iter(self.entries)))


class MemoryCache:
    """Small and large values have a shelf each, so a class dragging sliders cannot push out a big corpus."""

    def __init__(self, room: Callable[[], int]) -> None:
        self._room = cache(room)
        self._small, self._large = _Shelf(), _Shelf()
        self._computing: dict[CacheKey, threading.Lock] = {}
        self._lock = threading.Lock()

    @property
    def bytes(self) -> int:
        return self._small.bytes + self._large.bytes

    def peek(self, key: CacheKey) -> Any:
        """The value under `key`, or MISSING."""
        with self._lock:
            return self._find(key)

    def get(self, key: CacheKey, compute: Callable[[], T], *, wait: bool = True) -> T:
        """The value under `key`. If another thread is computing it, wait for that, unless told not to."""
        while True:
            with self._lock:
                if (value := self._find(key)) is not MISSING:
                    return value
                other = self._computing.get(key)
                if other is None:
                    mine = self._computing[key] = threading.Lock()
                    mine.acquire()
                    break
            if not wait:
                return compute()
            with other:
                pass
        try:
            value = compute()
            self._keep(key, value)
            return value
        finally:
            with self._lock:
                del self._computing[key]
            mine.release()

    def clear(self) -> None:
        with self._lock:
            self._small, self._large = _Shelf(), _Shelf()

    def _find(self, key: CacheKey) -> Any:
        for shelf in (self._small, self._large):
            if (entry := shelf.entries.get(key)) is not None:
                shelf.entries.move_to_end(key)
                return entry[0]
        return MISSING

    def _keep(self, key: CacheKey, value: Any) -> None:
        weight = _ENTRY_OVERHEAD + sum(map(sys.getsizeof, key)) + nbytes(value)
        room = self._room()
        small_room = room // 16
        with self._lock:
            if weight < LARGE:
                self._small.put(key, value, weight)
                self._small.trim(small_room)
                return
            # Large values grow after they are kept, as their cached properties fill.
            for old_key, (old, old_weight) in list(self._large.entries.items()):
                self._large.put(old_key, old, max(old_weight, nbytes(old)))
            self._large.put(key, value, weight)
            self._large.trim(room - small_room)
