"""Screenplays as writers save them, and what their prose is taken to mean."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from voice_director.base import files
from voice_director.base.errors import DirectorError
from voice_director.cli import main
from voice_director.screenplay.cast_list import parts_in
from voice_director.screenplay.files.document import chosen
from voice_director.screenplay.files.opening import read_screenplay

PLAY = """Title: _**Two** Rooms_
Author: Us

FADE IN:

INT. KITCHEN - DAY #4#

ÉLODIE (30s), tired, stands at the window. [[cut this?]] Rain falls.
A PHONE rings.

/* INT. CUT SCENE /* twice */
*/
ÉLODIE (CONT’D)
(softly)
You're *late*.

TOM (O. S.) ^
I know.

CUT TO:

HALLWAY

Mrs. Gray comes in.

TOM (V.O.)
It was Tuesday.
"""
FDX = """<?xml version="1.0" encoding="UTF-8"?>
<FinalDraft><Content>
<Paragraph Type="Scene Heading" Number="7"><Text>INT. BARN</Text></Paragraph>
<Paragraph Type="Action"><ScriptNote><Paragraph><Text>No.</Text></Paragraph></ScriptNote><Text>Ann </Text><Text>waves.</Text></Paragraph>
<Paragraph Type="Shot"><Text>Close on Ann</Text></Paragraph>
<Paragraph><DualDialogue><Paragraph Type="Character"><Text>ANN</Text></Paragraph>
<Paragraph Type="Dialogue"><Text>One &amp; two.</Text></Paragraph>
<Paragraph Type="Character"><Text>BO</Text></Paragraph><Paragraph Type="Dialogue"><Text>Three.</Text></Paragraph>
</DualDialogue></Paragraph></Content>
<TitlePage><Content><Paragraph><Text>Hay</Text></Paragraph></Content></TitlePage></FinalDraft>
"""  # noqa: E501


@pytest.fixture
def checked(tmp_path, capsys):
    def check(text, name="film.fountain"):
        (path := tmp_path / name).write_bytes(text.encode())
        assert main(["check", str(path), "--json"]) == 0
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return check


def opened(tmp_path, text, name="film.fountain"):
    (path := tmp_path / name).write_bytes(text.encode())
    return read_screenplay(path)


def test_a_fountain_file_keeps_its_lines_and_loses_its_notes(tmp_path):
    play = opened(tmp_path, PLAY)
    assert play.title == "Two Rooms"
    assert [(each.number, each.location, each.line) for each in play.scenes] == [
        ("4", "KITCHEN", 6),
        ("5", "HALLWAY", 22),
    ]
    assert [(each.kind, each.text, each.line, each.note, each.is_dual) for each in play.scenes[0].passages[1:]] == [
        ("cue", "ÉLODIE", 13, "", False),
        ("parenthetical", "softly", 14, "", False),
        ("dialogue", "You're late.", 15, "", False),
        ("cue", "TOM", 17, "O.S.", True),
        ("dialogue", "I know.", 18, "", False),
    ]
    assert parts_in(play, None) == ["Élodie", "Tom", "Mrs. Gray"]


@pytest.mark.parametrize(
    "saved",
    [
        lambda t: "\ufeff" + t,
        lambda t: t.replace("\n", "\r\n"),
        lambda t: t.replace("\n", "  \n"),
        lambda t: t + "\n\n",
    ],
)
def test_it_reads_the_same_however_it_was_saved(checked, saved):
    assert checked(saved(PLAY)) == checked(PLAY)


def test_final_draft(checked, tmp_path):
    assert opened(tmp_path, FDX, "a.FDX").title == "Hay"
    assert [(each["line"], each["text"]) for each in checked(FDX, "film.fdx")] == [
        (4, "wave"),
        (5, "close shot on ann"),
        (7, 'say "One & two."'),
        (8, 'at the same time say "Three."'),
    ]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.fountain", "INT. A\n\nOne.\n/* and so\n\non", "line 4: this boneyard is never closed"),
        ("a.fountain", "\n\n", "no scene"),
        ("a.fountain", "INT. A\n\n" * 501, "limit of 500 scenes"),
        ("a.fdx", FDX.replace("</Content>", "", 1), "line 10: .*not well-formed"),
        ("a.fdx", '<!DOCTYPE a [<!ENTITY b "c">]><FinalDraft/>', "no DOCTYPE"),
        ("a.fdx", "<html/>", "not a Final Draft"),
        ("a.pdf", "%PDF", "Export"),
    ],
)
def test_a_broken_file_says_why(tmp_path, name, text, cause):
    with pytest.raises(DirectorError, match=cause):
        opened(tmp_path, text, name)


def test_scenes_are_chosen_by_number(tmp_path):
    play = opened(tmp_path, "INT. A #1#\n\nINT. B\n\nINT. C #2#\n\nINT. D\n")
    assert [each.number for each in play.scenes] == ["1", "1A", "2", "3"]
    assert [each.heading for each in chosen(play, "3, 1 - 1a")] == ["INT. A", "INT. B", "INT. D"]
    with pytest.raises(DirectorError, match='no scene "9"'):
        chosen(play, "9")


@pytest.mark.parametrize(
    ("prose", "meant"),
    [
        ("Ann picks up the cup. She hands it to Bo. He drinks.", "Ann pick_up, Ann give, Bo drink"),
        ("Bo, who has been waiting, rises and goes out.", "Bo wait, Bo stand, Bo exit"),
        ("Ann almost laughs. Bo does not sit down.", ""),
        ("The light falls. A door slams. Ann looks pale.", ""),
        ("A photograph of Bo smiling.", ""),
        ("CLOSE ON Ann as she nods.", "Ann camera, Ann nod"),
        ("INSERT - THE LETTER", "camera"),
        ("BO'S POV", "Bo camera"),
        ("Bo walks into the room. Ann leaves the letter on the table.", "Bo enter, Ann put"),
        ("Bo runs a hand through his hair. Bo wants to leave and run. Ann drops the subject.", ""),
        (
            "ANN (30s, scrubs) nods. Her brother, BO, bows. He smiles. She laughs.",
            "Ann nod, Bo bow, Bo smile, Ann laugh",
        ),
        ("Ann nods to Bo, who sits.", "Ann nod, Bo sit"),
    ],
)
def test_prose_is_staged_or_listed_and_never_guessed(checked, prose, meant):
    *records, _, _ = checked(f"INT. ROOM\n\n{prose}\n\nANN\nYes.\n\nBO\nNo.\n")
    assert ", ".join(" ".join([*each["actors"], each["verb"]]) for each in records if "verb" in each) == meant
    assert meant or " ".join(each["unstaged"] for each in records) == prose


def test_pronouns_go_by_first_names_and_by_what_was_last_mentioned(checked):
    text = "INT. A\n\nMAYA nods. KENJI bows.\n\nKENJI\nHi.\n\nShe reads the book. Her phone buzzes. She picks it up."
    assert [(each["actors"], each["text"]) for each in checked(text) if "verb" in each][-1] == (
        ["Maya"],
        "pick up the phone",
    )
    assert checked("INT. A\n\nAnn backs away to the window.")[0]["text"] == "backwards to the window"
    assert checked("EXT. A\n\nAnn runs out.")[0]["verb"] == "enter"


def test_a_speech_may_have_blank_lines_and_asides_anywhere(checked):
    said = checked("INT. A\n\nANN\nOne.\n  \nTwo. (nods) Three.\n(very\nquietly)\nFour.\n")
    assert [each["text"] for each in said] == [
        'say "One."',
        'say "Two."',
        "nod",
        'say "Three."',
        'very quietly say "Four."',
    ]


def test_namesakes_are_parts_and_shots_are_no_scenes(tmp_path):
    text = (
        "INT. A\n\nOLD WOMAN enters. MARTY nods.\n\nOLD MAN\nA.\n\nMARY\nB.\n\nCUT TO:\n\nANN'S FACE\n\nBANG - SAME GUN"
    )
    play = opened(tmp_path, text + "\n\nA" + " " * 9000 + "a\n")
    assert len(play.scenes) == 1 and parts_in(play, None) == ["Old Woman", "Marty", "Old Man", "Mary"]


def test_every_shared_screenplay_opens(shared, capsys):
    paths = [*(shared / "screenplays").glob("*.f*"), files.EXAMPLES / "last-train.fountain"]
    assert len(paths) > 10 and all(main(["check", str(path)]) == 0 for path in paths)


PIECES = [
    "INT. A",
    "",
    "",
    "BO",
    "(",
    ")",
    "(sits)",
    "Bo sits.",
    "@",
    "^",
    ".",
    "*",
    "_",
    ">",
    "CLOSE ON",
    '"',
    "[[",
    "]]",
    "#",
]


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(lines=st.lists(st.lists(st.sampled_from(PIECES), max_size=3).map(" ".join), max_size=12))
def test_any_text_is_read_or_refused(tmp_path_factory, lines):
    (path := tmp_path_factory.mktemp("any") / "a.fountain").write_text("\n".join(lines))
    assert main(["check", str(path), "--json"]) in (0, 1)
