"""The four panels of the Director tab, one for each job. A job with several parts shows one at a time, by its tabs."""

from typing import Any

import bpy
from bpy.props import EnumProperty

from .sidebar import Sidebar

_TABS = {
    "prepare": ("Script", "Set", "Cast", "Names", "Clips"),
    "revise": ("Beats", "Shots", "Your Edits"),
    "hand_over": ("Boards", "Export"),
}


class Tab(Sidebar):
    """The base of a panel that is shown while its `tab` is chosen."""

    bl_options = {"HIDE_HEADER"}
    bl_parent_id: str
    tab: str

    @classmethod
    def poll(cls, context: bpy.types.Context) -> bool:
        return any(getattr(context.window_manager, f"voice_director_{job}") == cls.tab for job in _TABS)


def draw_tabs(layout: Any, context: bpy.types.Context, job: str) -> None:
    layout.row(align=True).prop(context.window_manager, f"voice_director_{job}", expand=True)


class VOICE_DIRECTOR_PT_prepare(Sidebar, bpy.types.Panel):
    bl_label = "Set and Cast"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 0

    def draw(self, context: bpy.types.Context) -> None:
        draw_tabs(self.layout, context, "prepare")


class VOICE_DIRECTOR_PT_hand_over(Sidebar, bpy.types.Panel):
    bl_label = "Hand Over"
    bl_options = {"DEFAULT_CLOSED"}
    bl_order = 3

    def draw(self, context: bpy.types.Context) -> None:
        draw_tabs(self.layout, context, "hand_over")


_register, _unregister = bpy.utils.register_classes_factory((VOICE_DIRECTOR_PT_prepare, VOICE_DIRECTOR_PT_hand_over))


def register() -> None:
    for job, tabs in _TABS.items():
        setattr(bpy.types.WindowManager, f"voice_director_{job}", EnumProperty(items=[(tab, tab, "") for tab in tabs]))
    _register()


def unregister() -> None:
    _unregister()
    for job in _TABS:
        bpy.context.window_manager.property_unset(f"voice_director_{job}")
        delattr(bpy.types.WindowManager, f"voice_director_{job}")
