"""What the animator changed and we had to replace is put by, and they are told where."""

import bpy

from .. import MARK

KEPT = "Kept: "
_notes: list[str] = []


def tell(note: str) -> None:
    _notes.append(note)


def notes() -> list[str]:
    """Those since the last call."""
    told = list(dict.fromkeys(_notes))
    _notes.clear()
    return told


def copy_of(action: bpy.types.Action) -> bpy.types.Action:
    return hand_over(action.copy(), action.name)


def hand_over(action: bpy.types.Action, name: str = "") -> bpy.types.Action:
    """Makes it the animator's own, and saved with the file although nothing plays it."""
    for key in [key for key, _ in action.items() if key.startswith(MARK)]:
        del action[key]
    action.name, action.use_fake_user = KEPT + (name or action.name), True
    return action


def leave_tweak_mode(owner: bpy.types.ID) -> None:
    """While a strip is being tweaked, its action stands in for the active one, and the strip must not be removed."""
    if owner.animation_data and owner.animation_data.use_tweak_mode:
        owner.animation_data.use_tweak_mode = False
