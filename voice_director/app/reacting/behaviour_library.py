"""The behaviours on offer, read again when a file of the user's changes."""

from collections.abc import Mapping
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from ...base.errors import DirectorError
from ...direction.acts import Called
from ...language.grammar.grammar import Grammar, load_grammar
from ...reactions.behaviours.chart import SUFFIX
from ...reactions.behaviours.library import Behaviour, load_behaviours
from ..state import preferences
from ..state.status import redraw
from .shown import Offered, shown

_Loaded = tuple[dict[str, Behaviour], tuple[Offered, ...], tuple[str, ...]]  # with their buttons, and the faults


def behaviours(wait: bool) -> Mapping[str, Behaviour] | None:
    """None while a worker is reading them."""
    folders = (preferences.taught_folder(), *preferences.clip_folders())
    theirs = tuple(stamp for folder in folders for stamp in _stamps(folder))
    mine = any(path.name.lower().endswith(SUFFIX) for path, *_ in theirs)
    loading = _loading(folders, theirs) if mine else _loading((), ())
    if not wait and not loading.done():
        return None
    found, offered, faults = loading.result()
    if (offered, faults) != (shown().offered, shown().faults):
        shown().offered, shown().faults = offered, faults
        redraw()
    return found


def _stamps(folder: Path) -> list[tuple[Path, int, int]]:
    """Of the clips too, which a behaviour may name."""
    with suppress(OSError, ValueError):  # The clip library reports a folder that cannot be read.
        paths = (path for path in folder.iterdir() if path.name.lower().endswith((SUFFIX, ".bvh")))
        return sorted((path, (stat := path.stat()).st_mtime_ns, stat.st_size) for path in paths)
    return []


@lru_cache(maxsize=2)
def _loading(folders: tuple[Path, ...], _stamps: object) -> Future[_Loaded]:
    worker = ThreadPoolExecutor(1, "Voice Director behaviours")
    loading = worker.submit(_load, folders)
    worker.shutdown(wait=False)
    return loading


def _load(folders: tuple[Path, ...]) -> _Loaded:
    """A file with a mistake in it is left out, and the rest still serve."""
    faults: list[DirectorError] = []
    found = load_behaviours(folders, faults.append)
    grammar = load_grammar().extended([call for each in found.values() for call in (each.call, each.stop_call)])
    offered = tuple(Offered(name, _phrase(each, grammar)) for name, each in found.items())
    return found, offered, tuple(map(str, faults))


def _phrase(behaviour: Behaviour, grammar: Grammar) -> str:
    call = behaviour.call
    return grammar.wording(Called(call.name), call.templates[0].split().count("here"))
