"""Every direction as a button. Each one words its direction and gives it as if it had been typed."""

from collections.abc import Sequence
from functools import cache
from typing import TYPE_CHECKING, Any

import bpy
from bpy.props import BoolProperty, CollectionProperty, EnumProperty, FloatProperty, IntProperty, StringProperty

from ...app.state.status import status
from ...base.errors import DirectorError
from .text_fitting import ICON_WIDTH, label_width, paragraph, sentence

if TYPE_CHECKING:
    from ...language.button_forms import Form, Parameter
    from ...language.grammar.grammar import Grammar

_DIALOG_WIDTH = 280
_BUTTON_PADDING = 12


def current_grammar() -> "Grammar":
    from ...language.grammar.grammar import load_grammar

    return status().grammar or load_grammar()


def current_forms() -> tuple["Form", ...]:
    from ...language.button_forms import forms

    return forms(current_grammar())


def give(text: str) -> bool:
    """Whether the direction was taken. If it was not, `status` says why."""
    return run(bpy.ops.voice_director.direct, text=text)


def run(operator: Any, **properties: Any) -> bool:
    try:
        return "CANCELLED" not in operator(**properties)
    except RuntimeError as report:  # How an operator's error reaches a caller.
        if not any(message.tone == "error" and message.text in str(report) for message in status().messages):
            status().tell("error", str(report).removeprefix("Error: ").strip())
        return False


def phrase_button(layout: Any, phrase: str, text: str, about: str = "", **style: Any) -> None:
    button = layout.operator(VOICE_DIRECTOR_OT_phrase.bl_idname, text=text, translate=False, **style)
    button.phrase, button.about = phrase, about


def draw_forms(layout: Any, forms: Sequence["Form"], room: float) -> None:
    """A form with several buttons has its own rows. The others go two to a row where they fit."""
    column, vacancy = layout.column(), None
    for form in forms:
        if len(form.buttons) > 1:
            _draw_several(column, form, room)
            vacancy = None
        elif _width(form.label) + form.has_dialog * bool(form.buttons) * ICON_WIDTH > room / 2:
            _draw_single(column.row(align=True), form)
            vacancy = None
        else:
            row = vacancy or column.grid_flow(row_major=True, columns=2, even_columns=True)
            _draw_single(row.row(align=True), form)
            vacancy = None if vacancy else row


def _draw_single(row: Any, form: "Form") -> None:
    if form.buttons:
        phrase_button(row, form.buttons[0].phrase, form.label, _pointing(form))
    if form.has_dialog:
        _dialog_button(row, form, "" if form.buttons else form.label + "…")


def _draw_several(layout: Any, form: "Form", room: float) -> None:
    row, room = layout.row(align=True), room - form.has_dialog * ICON_WIDTH
    labels = [button.label for button in form.buttons]
    shared = [word for word in labels[0].split() if all(word in label.split() for label in labels)]
    brief = [" ".join(word for word in label.split() if word not in shared) for label in labels]
    heading = " ".join(shared).title()
    if max(map(_width, labels)) * len(labels) <= room:
        holder = row.row(align=True)
    elif shared and all(brief) and max(map(_width, (heading, *brief))) * (len(brief) + 1) <= room + ICON_WIDTH:
        holder, labels = row.row(align=True), brief
        holder.label(text=heading, translate=False)
    else:
        fitting = max(1, int(room // max(map(_width, labels))))
        holder = row.grid_flow(row_major=True, columns=fitting, even_columns=True, align=True)
    for button, label in zip(form.buttons, labels, strict=True):
        phrase_button(holder, button.phrase, label, _pointing(form))
    if form.has_dialog:
        _dialog_button(row, form, "")


def _dialog_button(row: Any, form: "Form", text: str) -> None:
    button = row.operator(VOICE_DIRECTOR_OT_compose.bl_idname, text=text, icon="NONE" if text else "OPTIONS")
    button.rule = form.grammar.book.rules.index(form.rule)


def _width(label: str) -> float:
    return label_width(label) + _BUTTON_PADDING


def _pointing(form: "Form") -> str:
    return {0: "", 1: "Click on the floor to show where"}.get(form.rule.marks, "Drag on the floor to show where")


def _form_of(rule: int) -> "Form":
    """A rule keeps its number whatever the cast and the clips are, which a form does not."""
    return next(form for form in current_forms() if form.rule is form.grammar.book.rules[rule])


class VOICE_DIRECTOR_OT_phrase(bpy.types.Operator):
    bl_idname = "voice_director.phrase"
    bl_label = "Give Direction"
    bl_options = {"INTERNAL"}

    phrase: StringProperty(options={"SKIP_SAVE"})
    about: StringProperty(options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        return ".\n".join(filter(None, (properties.about, f"Say “{properties.phrase}”")))

    def execute(self, context: bpy.types.Context) -> set[str]:
        return {"FINISHED" if give(self.phrase) else "CANCELLED"}


@cache  # Blender does not keep the strings of a menu that is made on demand.
def _menu(labels: tuple[str, ...]) -> list[tuple[str, str, str]]:
    return [(str(number), label, "") for number, label in enumerate(labels)]


def _labels(setting: Any) -> tuple[str, ...]:
    return tuple(label for _, label in setting.parameter().options)


def _within_limits(setting: Any, context: bpy.types.Context) -> None:
    if limits := setting.parameter().limits:
        (low, high), value = limits, setting.value()
        if not low <= value <= high:
            setting.set_value(min(max(value, low), high))


def _exclusive(rule: int) -> list["Parameter"]:
    return [parameter for parameter in _form_of(rule).parameters if parameter.exclusive]


def _timings(dialog: Any, context: bpy.types.Context) -> list[tuple[str, str, str]]:
    return _menu(("None", *(parameter.label for parameter in _exclusive(dialog.rule))))


class VOICE_DIRECTOR_PG_setting(bpy.types.PropertyGroup):
    """The value of one parameter, in the property that is named after its kind."""

    rule: IntProperty()
    slot: StringProperty()
    choice: EnumProperty(name="Choice", items=lambda self, _: _menu(_labels(self) or ("",)))
    flag: BoolProperty(name="Option")
    number: IntProperty(name="Number", update=_within_limits)
    amount: FloatProperty(name="Amount", precision=1, step=50, update=_within_limits)
    noun: StringProperty(name="Name", search=lambda self, _, __: [label.lower() for label in _labels(self)])
    line: StringProperty(name="Line", description="Leave it empty to record the line")

    def parameter(self) -> "Parameter":
        return next(parameter for parameter in _form_of(self.rule).parameters if parameter.slot == self.slot)

    def value(self) -> Any:
        parameter = self.parameter()
        if parameter.kind == "amount":
            return round(self.amount, 2)  # Blender holds 0.1 as 0.10000000149.
        return parameter.options[int(self.choice)][0] if parameter.kind == "choice" else getattr(self, parameter.kind)

    def set_value(self, value: Any) -> None:
        parameter = self.parameter()
        if parameter.kind == "choice":
            value = str([option for option, _ in parameter.options].index(value))
        setattr(self, parameter.kind, value)


class VOICE_DIRECTOR_OT_compose(bpy.types.Operator):
    bl_idname = "voice_director.compose"
    bl_label = "Direction with Options"
    bl_options = {"INTERNAL"}

    rule: IntProperty(options={"SKIP_SAVE"})
    settings: CollectionProperty(type=VOICE_DIRECTOR_PG_setting, options={"SKIP_SAVE"})
    timing: EnumProperty(name="Timing", items=_timings, options={"SKIP_SAVE"})

    @classmethod
    def description(cls, context: bpy.types.Context, properties: Any) -> str:
        form = _form_of(properties.rule)
        names = ", ".join(parameter.label.lower() for parameter in form.parameters)
        optional = [p for p in form.parameters if not p.required and p.source != "actor"][:1]
        example = {p.slot: p.default if p.exclusive else p.options[-1][0] for p in optional}
        return f"Choose: {names}.\nOr say, for example, “{form.phrase(example)}”"

    def invoke(self, context: bpy.types.Context, event: bpy.types.Event) -> set[str]:
        form = _form_of(self.rule)
        for parameter in form.parameters:
            setting = self.settings.add()
            setting.slot, setting.rule = parameter.slot, self.rule
            setting.set_value(parameter.default)
        manager = context.window_manager
        return manager.invoke_props_dialog(self, width=_DIALOG_WIDTH, title=form.label, confirm_text="Direct")

    def draw(self, context: bpy.types.Context) -> None:
        layout = self.layout
        layout.use_property_split, layout.use_property_decorate = True, False
        for setting in self.settings:
            parameter = setting.parameter()
            if [parameter] == _exclusive(self.rule)[:1]:
                layout.prop(self, "timing")
            if not self._is_given(parameter):
                continue
            row = layout.row()
            if parameter.kind == "line":
                row.use_property_split, row.activate_init = False, True  # A split field would not take the keys.
                row.prop(setting, "line", text="")
                paragraph(layout, "Type the line, or leave it empty to record it.", _DIALOG_WIDTH)
            else:
                few = parameter.kind == "choice" and len(parameter.options) <= 3
                row.prop(setting, parameter.kind, text=parameter.label, expand=few)
        layout.separator()
        try:
            paragraph(layout, f"“{self._phrase()}”", _DIALOG_WIDTH - ICON_WIDTH, "OUTLINER_OB_SPEAKER")
        except DirectorError as error:
            paragraph(layout, sentence(error.cause), _DIALOG_WIDTH - ICON_WIDTH, "ERROR")

    def execute(self, context: bpy.types.Context) -> set[str]:
        try:
            return {"FINISHED" if give(self._phrase()) else "CANCELLED"}
        except DirectorError as error:
            status().tell("error", error)
            return {"CANCELLED"}

    def _is_given(self, parameter: "Parameter") -> bool:
        return not parameter.exclusive or parameter is (None, *_exclusive(self.rule))[int(self.timing or 0)]

    def _phrase(self) -> str:
        given = [setting for setting in self.settings if self._is_given(setting.parameter())]
        return _form_of(self.rule).phrase({setting.slot: setting.value() for setting in given})


register, unregister = bpy.utils.register_classes_factory(
    (VOICE_DIRECTOR_OT_phrase, VOICE_DIRECTOR_PG_setting, VOICE_DIRECTOR_OT_compose)
)
