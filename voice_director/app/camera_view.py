"""Through the camera, a viewport shows the picture and not the rigging. Its settings come back when it leaves."""

import json

import bpy

_BORROWED = "voice_director_borrowed"  # on the screen, so that a file saved in camera view gets them back too
_OVERLAYS = "show_relationship_lines", "show_bones"
_KINDS = tuple(f"show_object_viewport_{each}" for each in ("camera", "light"))


def keep_clear(screen: bpy.types.Screen, active: bpy.types.Object | None, is_directed: bool) -> None:
    """What the animator is working on stays: bones while posing, and cameras, say, while one is selected."""
    before = json.loads(screen.get(_BORROWED, "{}"))
    now: dict[str, list[str]] = {}
    kind = active.type.lower() if active and active.select_get() else ""
    wanted = {
        f"show_object_viewport_{kind}",
        "show_bones" * bool(active and active.type == "ARMATURE" and active.mode != "OBJECT"),
    }
    for index, area in enumerate(screen.areas):
        space = area.spaces.active
        if area.type != "VIEW_3D" or space.region_3d is None:
            continue
        hides = is_directed and space.region_3d.view_perspective == "CAMERA"
        for name in (*_OVERLAYS, *_KINDS):
            owner, is_ours = space.overlay if name in _OVERLAYS else space, name in before.get(str(index), ())
            if hides and name not in wanted and (is_ours or getattr(owner, name)):
                now.setdefault(str(index), []).append(name)
                if not is_ours:
                    setattr(owner, name, False)
            elif is_ours:
                setattr(owner, name, True)
    if now != before:
        screen[_BORROWED] = json.dumps(now)
    if not now:
        screen.pop(_BORROWED, None)
