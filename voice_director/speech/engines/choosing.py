"""Which engine is used."""

import threading
from pathlib import Path
from typing import Literal

from ...base import files
from ...base.errors import DirectorError
from ...language.grammar.grammar import Grammar
from .engine import Engine
from .moonshine import BASE_FILES, base_folder
from .moonshine_engine import MoonshineEngine
from .vosk_engine import VoskEngine, models_in

Choice = Literal["AUTO", "BUILT_IN", "BASE", "VOSK"]

_loading = threading.Lock()  # A listener that is started again waits for the load that its forerunner began.


def open_engine(grammar: Grammar, model: Path | None = None, choice: Choice = "AUTO") -> Engine:
    """By default the built-in engine, which is the best measured. Vosk must be chosen, or its model named.

    Each engine keeps the last model that it loaded, so opening one for another grammar is quick.
    """
    folder = model
    if choice == "VOSK" and not (folder := model or next(iter(models_in(files.downloads_folder() / "vosk")), None)):
        raise DirectorError(
            "Vosk has no model; in the preferences, fetch one, name its folder, or choose the built-in engine"
        )
    if choice == "BASE" and not (base_folder() / BASE_FILES[0]).exists():
        raise DirectorError("Moonshine base has not been fetched; do so in the preferences, or choose another engine")
    with _loading:
        if choice == "BASE" or (choice == "AUTO" and folder and (folder / BASE_FILES[0]).exists()):
            return MoonshineEngine(grammar, base_folder() if choice == "BASE" else folder)
        return VoskEngine(grammar, folder) if folder and choice != "BUILT_IN" else MoonshineEngine(grammar)
