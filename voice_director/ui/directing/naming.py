"""The Names section of the panel: which names cannot be said, and the spoken alias of any object."""

from typing import Any

import bpy
from bpy.props import StringProperty

from ...app.state.status import status
from ...stage import ALIAS
from ..widgets.text_fitting import paragraph

_MOST_LISTED = 8


def unsayable() -> list[str]:
    return sorted({*status().wordless, *status().unsayable})


def draw_names(layout: Any, context: bpy.types.Context, room: float) -> None:
    if names := unsayable():
        _draw_unsayable(layout.box().column(align=True), names, room)
    if (active := context.view_layer.objects.active) is None:
        paragraph(layout, "Select an actor, a prop or a piece of the set to give it a spoken alias.", room, dim=True)
        return
    from ...language.grammar.spoken_names import said
    from ...stage.set.scene_names import name_of, owner_of

    owner = owner_of(context.scene, active)
    column = layout.column(align=True)
    column.label(text=owner.name, icon="OBJECT_DATA", translate=False)
    column.prop(owner, "voice_director_called", text="", icon="OUTLINER_OB_SPEAKER", placeholder="Spoken alias")
    if (
        (spoken := status().spoken)
        and (words := spoken.spoken_names.get(name_of(owner)))
        and name_of(owner) not in names
    ):
        is_refused = _alias(owner) and said(spoken.spoken_book, _alias(owner)) != words
        refusal = "That alias is taken, or has no words. " if is_refused else ""
        paragraph(layout, f"{refusal}Say “{' '.join(words)}”.", room, dim=not is_refused)
    elif owner.type not in ("MESH", "EMPTY", "ARMATURE"):
        paragraph(layout, "Directions name only actors, meshes and empties.", room, dim=True)


def _draw_unsayable(column: Any, names: list[str], room: float) -> None:
    paragraph(column, "These cannot be said, or sound like something else:", room, "ERROR")
    for name in names[:_MOST_LISTED]:
        row = column.split(factor=0.68)
        row.label(text=name, translate=False)
        if name in bpy.data.objects:
            row.operator(VOICE_DIRECTOR_OT_set_alias.bl_idname, text="Alias…").name = name
        else:
            row.label(text="Rename")  # a clip, which is named by its file
    if more := names[_MOST_LISTED:]:
        column.label(text=f"and {len(more)} more")


def _alias(thing: bpy.types.Object) -> str:
    return str(thing.get(ALIAS, ""))


def _set_alias(thing: bpy.types.Object, alias: str) -> None:
    if words := " ".join(alias.split()):
        thing[ALIAS] = words
    else:
        thing.pop(ALIAS, None)


class VOICE_DIRECTOR_OT_set_alias(bpy.types.Operator):
    """Choose what this object is called aloud. Leave it empty to use the object's name"""

    bl_idname = "voice_director.set_alias"
    bl_label = "Set Spoken Alias"
    bl_options = {"UNDO"}

    name: StringProperty(name="Object", description="Empty for the active one", options={"HIDDEN", "SKIP_SAVE"})
    alias: StringProperty(name="Alias", description="A few everyday words", options={"SKIP_SAVE"})

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        if self.properties.is_property_set("alias") or (thing := self._object(context)) is None:
            return self.execute(context)
        self.alias = _alias(thing)
        return context.window_manager.invoke_props_dialog(self, title=f"Spoken Alias for {thing.name}")

    def execute(self, context: bpy.types.Context) -> set[str]:
        if (thing := self._object(context)) is None:
            self.report({"ERROR"}, f'There is no object "{self.name}"' if self.name else "Select an object first")
        elif thing.library:
            self.report({"ERROR"}, f"{thing.name} is linked; give it an alias in its own file, or override it")
        else:
            _set_alias(thing, self.alias)
            return {"FINISHED"}
        return {"CANCELLED"}

    def _object(self, context: bpy.types.Context) -> bpy.types.Object | None:
        from ...stage.set.scene_names import owner_of

        thing = context.scene.objects.get(self.name) if self.name else context.view_layer.objects.active
        return thing and owner_of(context.scene, thing)


def register() -> None:
    bpy.utils.register_class(VOICE_DIRECTOR_OT_set_alias)
    # Only a view of the custom property, which can be read without the add-on.
    bpy.types.Object.voice_director_called = StringProperty(
        name="Spoken Alias", description="What this object is called aloud", get=_alias, set=_set_alias
    )


def unregister() -> None:
    del bpy.types.Object.voice_director_called
    bpy.utils.unregister_class(VOICE_DIRECTOR_OT_set_alias)
