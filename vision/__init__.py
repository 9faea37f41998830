"""Brings OpenCV into Blender for Voice Director. Blender installs the wheel, so there is nothing to do here."""


def register() -> None:
    """Blender requires it."""


def unregister() -> None:
    """Blender requires it."""
