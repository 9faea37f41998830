"""Which direction is which, from one version of a take to the next. Each has a number that lasts."""

from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from functools import lru_cache
from itertools import count
from pathlib import PurePath
from zlib import crc32

from ...base.sequences import shared_start
from ..acts import Act, Direction, Mark, Select
from .changes import Changes

Known = Sequence[tuple[int, str]]  # each direction's number and its `key`


def keys_of(directions: Sequence[Direction]) -> Iterator[str]:
    """Who and which kind of act, and then all that it says."""
    selected: Act | None = None
    for each in directions:
        selected = each.act if isinstance(each.act, Select) else selected
        yield _key(selected, each.act, each.marks)


@lru_cache(maxsize=16384)
def _key(selected: Act | None, act: Act, marks: tuple[Mark, ...]) -> str:
    said = {name: value for name, value in vars(act).items() if value}
    said |= {"recording": PurePath(said["recording"]).name} if "recording" in said else {}
    kind = getattr(selected, "named", ()), type(act).__name__
    return f"{crc32(repr(kind).encode()):x} {crc32(repr((sorted(said.items()), marks)).encode()):x}"


def carried(directions: Sequence[Direction], numbers: Sequence[int], changes: Changes) -> list[int | None]:
    """Through an edit, where it is known what became of each. A new direction has none."""
    free = {index: directions[index] for index in changes}
    new = [(index, each) for index, old in enumerate(directions) for each in changes.get(index, [old])]
    found = [None if index in changes else numbers[index] for index, _ in new]
    for closeness in range(3):
        for at, (index, each) in enumerate(new):
            if found[at] is None:
                fitting = (
                    source
                    for source, old in free.items()
                    if (
                        old.act is each.act,
                        old == each and source != index,
                        source == index and type(old.act) is type(each.act),
                    )[closeness]
                )
                if (source := next(fitting, None)) is not None:
                    found[at] = numbers[source]
                    del free[source]
    return found


def identified(
    directions: Sequence[Direction], known: Known, gone: Known, settled: Sequence[int | None] | None = None
) -> list[int]:
    """By comparing the two versions, unless that is `settled`. One that was taken out may come back as itself."""
    keys = list(keys_of(directions))
    found = list(settled) if settled is not None and len(settled) == len(keys) else _aligned(keys, known)
    used, spare = set(found), dict[str, list[int]]()
    for number, key in (*known, *reversed(gone)):
        if number not in used:
            spare.setdefault(key, []).append(number)
    fresh = count(max((number for number, _ in (*known, *gone)), default=0) + 1)
    return [
        number or (spare[key].pop(0) if spare.get(key) else next(fresh))
        for number, key in zip(found, keys, strict=True)
    ]


def _aligned(keys: Sequence[str], known: Known) -> list[int | None]:
    """Those that are the same and in order; then those that were moved; then those that were reworded in place."""
    old = [key for _, key in known]
    same = shared_start(old, keys)
    sources: dict[int, int] = {at: at for at in range(same)}
    stretches = [
        (tag, range(same + a, same + b), range(same + c, same + d))
        for tag, a, b, c, d in SequenceMatcher(None, old[same:], keys[same:], autojunk=False).get_opcodes()
    ]
    for _, was, now in (each for each in stretches if each[0] == "equal"):
        sources |= zip(now, was, strict=True)
    left = [at for tag, was, _ in stretches if tag != "equal" for at in was]
    for is_exact in (True, False):
        for _, was, now in stretches:
            for at in (each for each in now if each not in sources):
                alike = (each for each in left if each in was and old[each].split()[0] == keys[at].split()[0])
                if (source := next((e for e in left if old[e] == keys[at]) if is_exact else alike, None)) is not None:
                    left.remove(sources.setdefault(at, source))
    return [known[sources[at]][0] if at in sources else None for at in range(len(keys))]
