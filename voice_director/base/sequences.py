"""Comparing two versions of a sequence."""

from collections.abc import Sequence
from itertools import compress, count
from operator import is_not


def shared_start(a: Sequence[object], b: Sequence[object]) -> int:
    """How many items they begin with in common. What has not changed is mostly the same object, which is quick."""
    suspects = compress(count(), map(is_not, a, b))
    return next((index for index in suspects if a[index] != b[index]), min(len(a), len(b)))
