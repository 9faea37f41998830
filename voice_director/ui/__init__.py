"""The add-on inside Blender. Registering it loads no engine: its modules import the heavy ones only when used."""

import atexit
from contextlib import ExitStack

import bpy

_registered = ExitStack()


def register() -> None:
    """All or nothing: Blender does not unregister an add-on that failed to register."""
    from . import (
        boards,
        buttons,
        casting,
        cleanup,
        clips,
        downloads,
        finishing,
        listening,
        naming,
        operators,
        overlay,
        panel,
        preference_buttons,
        preferences,
        reacting,
        recovery,
        watch,
    )

    with ExitStack() as done:
        settings = preferences, preference_buttons, downloads
        for module in (
            *settings,
            operators,
            listening,
            watch,
            buttons,
            naming,
            panel,
            reacting,
            casting,
            clips,
            boards,
            cleanup,
            finishing,
            recovery,
            overlay,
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
