"""Clips that are written out, key by key, in a take's own header."""

from dataclasses import dataclass

Key = tuple[float, ...]  # seconds, then the value


@dataclass(frozen=True)
class WrittenClip:
    """`Perform(verb)` plays it once. Joints that have no keys go on with whatever else plays.

    Joints and space are those of `motion/skeleton.py`. Keys are joined linearly, and hold before and after.
    """

    verb: str  # lower-case words
    seconds: float
    turns: tuple[tuple[str, tuple[Key, ...]], ...] = ()  # by joint: w, x, y, z, relative to its parent
    shifts: tuple[tuple[str, tuple[Key, ...]], ...] = ()  # by joint: x, y, z in metres from its place at rest
