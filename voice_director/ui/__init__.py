"""The add-on inside Blender. Registering it loads no engine: its modules import the heavy ones only when used."""

import atexit
from contextlib import ExitStack
from pathlib import Path

import bpy

_registered = ExitStack()


def register() -> None:
    """All or nothing: Blender does not unregister an add-on that failed to register."""
    from ..app.moving_in import move_in
    from ..app.state.preferences import ADD_ON
    from ..app.state.session import renew
    from . import handlers, reacting, recovery
    from .directing import (
        beat_sheet,
        casting,
        clips,
        naming,
        operators,
        panel,
        screenplay,
        set_panel,
        takes,
        your_edits,
    )
    from .output import bake, boards
    from .preferences import downloads, page, page_buttons
    from .viewport import lanes, modal_operators, overlay
    from .widgets import buttons, jobs

    with ExitStack() as done:
        done.callback(renew)
        if ADD_ON.startswith("bl_ext."):
            move_in(Path(bpy.utils.extension_path_user(ADD_ON)))
        settings = page, page_buttons, downloads
        for module in (
            *settings,
            operators,
            modal_operators,
            handlers,
            buttons,
            naming,
            jobs,
            panel,
            takes,
            beat_sheet,
            screenplay,
            set_panel,
            reacting,
            casting,
            clips,
            boards,
            your_edits,
            bake,
            recovery,
            overlay,
            lanes,
        ):
            module.register()
            done.callback(module.unregister)
        if not bpy.app.binary_path:
            # Blender as a Python module crashes at exit if a script has left us registered.
            atexit.register(unregister)
            done.callback(atexit.unregister, unregister)
        _registered.push(done.pop_all())


def unregister() -> None:
    _registered.close()
