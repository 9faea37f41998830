"""Pictures to people. OpenCV is optional, so call `require_opencv` before importing a module that uses it."""

from importlib import import_module

from ..base.errors import DirectorError

_MISSING = (
    "seeing needs OpenCV. In Blender, install the Voice Director Vision zip; "
    "on the command line, install this package with its [vision] extra"
)


def require_opencv() -> None:
    try:
        import_module("cv2")
    except ImportError:
        raise DirectorError(_MISSING) from None
