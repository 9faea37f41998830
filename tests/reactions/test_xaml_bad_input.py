"""Each fault names its file and line, and nothing outside the script's folder is read."""

import pytest

from tests.reactions.xaml_stage import bend, cues, load, play
from tests.takes import built_in
from voice_director.base.errors import DirectorError
from voice_director.language.grammar.grammar import load_grammar
from voice_director.reactions.xaml.player import load_xaml

NOD = '<AnimImport src="Nod"/>'


def failure(folder, text, **others):
    with pytest.raises(DirectorError) as raised:
        load(folder, text, **others)
    return raised.value.file.name, raised.value.line, raised.value.cause


@pytest.mark.parametrize(
    ("second_line", "cause"),
    [
        ("<AnimHigh>walk</AnimItem>", "<AnimHigh> on line 2 is not closed"),
        ("<AnimImport src=“Walk”/>", "straight quotes"),
        ("<AnimHigh>&nothing;</AnimHigh>", "entity"),
        ("<AnimDance/>", "unknown tag <AnimDance>"),
        ('<AnimItem playMod="seq"/>', 'unknown attribute "playMod"; did you mean "playMode"'),
        ('<AnimItem mode="both"/>', "mode must be one of"),
        ('<AnimItem end="1" END="2"/>', "twice"),
        ("<AnimItem>walk</AnimItem>", "loose words"),
        (bend(joint="r_sholder"), 'unknown joint "r_sholder"; did you mean "r_shoulder"'),
        (bend(high="nan"), '"nan", which is not a number'),
        (bend(high="1e999"), "not a number"),
        (bend(high=""), "2 keys need 8 numbers"),
        (bend().replace('"0 1"', '"1 0"'), "key must rise"),
        (bend().replace("1 0 0", "0 0 0"), "no axis"),
        ('<AnimItem start="soon"/>', "not a time"),
        ('<AnimItem start="-5"/>', "from 0 to 3600"),
        ('<AnimItem start="2000" end="1000"/>', "before its start"),
        ('<AnimItem cycle="0"/>', "too short"),
        ('<AnimItem speed="0"/>', "speed must be"),
        ('<AnimItem loops="1.5"/>', "whole number"),
        ('<AnimItem actor="Nobody"/>', 'no actor "Nobody"'),
        ('<AnimItem USE="Missing"/>', 'DEF="Missing"'),
        ("<AnimHigh>Juggle a café</AnimHigh>", "café"),
        ("<AnimHigh>@2 walk</AnimHigh>", "@ time"),
        ("<AnimHigh>save file</AnimHigh>", "not for an actor"),
        ('<AnimHigh>say "Hi" [../hi.wav]</AnimHigh>', "outside the script's folder"),
        ("<AnimPlugin><lights/></AnimPlugin>", "unknown plugin <lights>"),
        ('<AnimImport src="Wakl"/>', 'did you mean "walk"'),
        ('<AnimImport src="absent.xaml"/>', 'no file "absent.xaml"'),
        ('<AnimImport src="scene.xaml"/>', "cycle"),
        ('<AnimItem DEF="A"><AnimItem USE="A"/></AnimItem>', "cycle"),
        *((f'<AnimImport src="{src}"/>', "outside") for src in ("../x.xaml", "..\\x.xaml", "%2e%2e/x", "/x.xaml")),
        *((f'<AnimImport src="{src}"/>', "network") for src in ("HTTP://host.invalid/x", "//host.invalid/x.xaml")),
        (bend('cycle="10" end="3000s"'), "limit"),
        ('<AnimItem loops="9999"><AnimHigh loops="9999">turn left</AnimHigh></AnimItem>', "limit"),
        ("<AnimItem>" * 80 + "</AnimItem>" * 80, "nested deeper"),
    ],
)
def test_a_fault_names_its_file_and_line(tmp_path, second_line, cause):
    name, line, said = failure(tmp_path, f"<AnimItem>\n{second_line}\n</AnimItem>")
    assert (name, line) == ("scene.xaml", 2) and cause in said


def test_a_cycle_through_files_is_shown_whole(tmp_path):
    imports = '\n<AnimImport src="{}.xaml"/>'.format
    name, line, cause = failure(tmp_path, imports("a"), a=imports("b"), b="\n" + imports("a"))
    assert (name, line) == ("b.xaml", 3) and cause.endswith("a.xaml line 2 -> b.xaml line 3 -> a.xaml")


@pytest.mark.parametrize("entity", ['"ha ha"', 'SYSTEM "other.xaml"'])
def test_entities_are_refused(tmp_path, entity):
    _, line, cause = failure(tmp_path, f"\n<!DOCTYPE AnimHigh [<!ENTITY e {entity}>]>\n<AnimHigh>&e;</AnimHigh>")
    assert line == 2 and "DOCTYPE is refused" in cause


def test_a_link_does_not_lead_out_of_the_folder(tmp_path):
    (tmp_path / "outside.xaml").write_text(NOD)
    (folder := tmp_path / "script").mkdir()
    (folder / "link.xaml").symlink_to(tmp_path / "outside.xaml")
    assert "outside the script's folder" in failure(folder, '<AnimImport src="link.xaml"/>')[2]


def test_imports_that_multiply_are_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("voice_director.base.limits.XAML_ITEMS", 500)
    files = {f"f{n}": "<AnimItem>" + f'<AnimImport src="f{n + 1}.xaml"/>' * 9 + "</AnimItem>" for n in range(12)}
    assert "limit of 500 items" in failure(tmp_path, '<AnimImport src="f0.xaml"/>', **files, f12=NOD)[2]


def test_namespaces_and_a_comment_above_the_declaration_are_accepted(tmp_path):
    text = '<!-- first -->\n <?xml version="1.0"?>\n<x:AnimItem xmlns:x="http://host.invalid/xaml">\n{}</x:AnimItem>'
    assert cues(play(tmp_path, text.format(NOD))) == [(0, "nod")]
    assert failure(tmp_path, text.format("<x:Unknown/>"))[1] == 4


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "iso-8859-1"])
def test_a_declared_encoding_is_read(tmp_path, encoding):
    text = f'<?xml version="1.0" encoding="{encoding.removesuffix("-sig")}"?>\r\n<AnimHigh>say "Olé"</AnimHigh>'
    (path := tmp_path / "scene.xaml").write_bytes(text.encode(encoding))
    assert load_xaml(path, load_grammar(), built_in(), "Character One").lines[0].direction.act.text == "Olé"
