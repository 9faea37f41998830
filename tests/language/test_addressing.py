import pytest

from tests.takes import built_in
from voice_director.base.errors import DirectorError
from voice_director.direction.acts import Select
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.renaming import renamed_script
from voice_director.language.script import parse_script, unfinished, write_lines, write_script
from voice_director.planning.planner import Planner
from voice_director.world.scenery import Scenery

GRAMMAR = load_grammar(["Queen", "Guard", "Page", "Mrs. Linde", "DrRank", "Guard Two", "+ A"], things=["St. Bernard"])


def stored(script):
    lines = write_lines(parse_script(script, GRAMMAR).directions, GRAMMAR)
    assert write_lines(parse_script(lines, GRAMMAR).directions, GRAMMAR) == lines
    return "; ".join(lines.splitlines())


SAID = [
    ("Stand up, Guard", "guard; stand up"),
    ("stand up Guard", "guard; stand up"),
    ("Stand up and wave, Guard, please", "guard; stand up; and wave"),
    ("Sit down, everyone", "everyone; sit down"),
    ("Sit down, both", "both; sit down"),
    ("Sit down, Queen, then wave", "queen; sit down; then wave"),
    ("Sit down, Queen, and stand up, Guard", "queen; sit down; guard; and stand up"),
    ("Sit down, Queen, stand up, Guard", "queen; sit down; guard; stand up"),
    ("Sit down, Queen, and Guard, stand up", "queen; sit down; and guard; stand up"),
    ("Queen, sit down, Guard, stand up", "queen; sit down; guard; stand up"),
    ("Queen, sit down and bow, stand up and wave, Guard", "queen; sit down; and bow; guard; stand up; and wave"),
    ("Queen, sit down, Guard", "queen; sit down; guard"),
    ("wave then Guard", "wave; then guard"),
    ("Undo, Guard", "undo; guard"),
    ("Follow Queen, Guard", "guard; follow queen"),
    ("Queen and Guard, sit down", "queen and guard; sit down"),
    ("Queen, Guard, and Page, sit down", "queen and guard and page; sit down"),
    ("Sit down, Queen and Guard", "queen and guard; sit down"),
    ("Queen and Queen, bow", "queen; bow"),
    ("Queen and everyone, bow", "everyone; bow"),
    ("Right, walk to the door", "walk to the door"),
    ("right then, sit down", "sit down"),
    ("Okay, right, Queen, sit down", "queen; sit down"),
    ("Queen, right, sit down", "queen; sit down"),
    ("Right, everyone", "everyone"),
    ("Right, turn left", "turn left"),
    ("Right, and sit down", "sit down"),
    ("Right, cut", "cut"),
    ("walk to the door, right?", "walk to the door"),
    ("Sit down, Guard, right?", "guard; sit down"),
    ("right", "turn right"),
    ("Queen, right", "queen; turn right"),
    ("right, right", "turn right; turn right"),
    ("right then left", "turn right; then turn left"),
    ("right and walk", "turn right; and walk"),
    ("walk, right", "walk; turn right"),
    ("wave then right", "wave; then turn right"),
    ("turn right then sit down", "turn right; then sit down"),
    ("Queen, close up then push in", "queen; close shot; then dolly in"),
]


@pytest.mark.parametrize(("said", "meant"), SAID)
def test_a_sentence_reaches_the_right_actors_typed_or_spoken(said, meant):
    assert stored(said) == meant
    heard = GRAMMAR.parse_spoken(said.lower().replace(",", "").replace("?", "").split())
    assert "; ".join(f"{each.link} {GRAMMAR.wording(each.act)}".strip() for each in heard) == meant


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("Queen, sit down. Stand up, Guard.", "queen; sit down; guard; stand up"),
        ("Stand up, Guard! Sit down.", "guard; stand up; sit down"),
        ("Queen, sit down! Stand up, Guard!", "queen; sit down; guard; stand up"),
        ("Queen! Sit down.", "queen; sit down"),
        ("@2 Walk to here (1, 2), Guard", "@2 guard; @2 walk to here (1, 2)"),
        ('Say "Hi." [a.wav], Guard', 'guard; say "Hi." [a.wav]'),
        ('Queen. Say "Yours?" Guard. Say "Mine."', 'queen; say "Yours?"; guard; say "Mine."'),
        ('Say "Yours?" [a.wav] Guard. Nod.', 'say "Yours?" [a.wav]; guard; nod'),
        ('Say "Yours." Wave, Guard.', 'say "Yours."; guard; wave'),
        ('Say "Yours," Guard.', 'guard; say "Yours,"'),
        ('Queen, say "Go." Pull back.', 'queen; say "Go."; dolly out'),
        ("walk, right?", "walk"),
        ("Sit down. Right?", "sit down"),
        ("Right then. Sit down.", "sit down"),
        ("Right! Sit down.", "sit down"),
        ("@2 right, walk", "@2 walk"),
        ("@1 right, @2 walk", "@1 turn right; @2 walk"),
        ("Queen. Pull back.", "queen; dolly out"),
        *((f"{marker}Walk", "walk") for marker in ("1. ", "12) ", "(3) ", "1.", "a) ", "* ", "•\t", "– ", "- [ ] ")),
        ("\ufeff1. @2 walk\r\n2. wave", "@2 walk; wave"),
        ("+ a", "+ a"),
        ("walk 3m", "walk 3 metres"),
        ("run for 2.5 s then turn left 45deg", "run for 2.5 seconds; then turn left by 45 degrees"),
        ("wait .5 seconds", "wait 0.5 seconds"),
        ("walk to (1, -2)", "walk to here (1, -2)"),
        ("walk to (1, 2) in 3s then run towards (3, 4)", "walk to here in 3 seconds (1, 2); then run to here (3, 4)"),
        ("walk to here (1, 2) and look at (3, 4)", "walk to here (1, 2); and look here (3, 4)"),
        ("Place Queen at (1, 2). Face (0, 0)", "place queen here (1, 2); face here (0, 0)"),
        ("place a chair at (1, 2)", "place a chair here (1, 2)"),
        ("camera at (1, 2) looking at (3, 4)", "camera here looking there (1, 2) (3, 4)"),
        ('GUARD: "Hello."', 'guard; say "Hello."'),
        ('QUEEN: “Why?” GUARD: "Queen"', 'queen; say "Why?"; guard; say "Queen"'),
        ('1. MRS. LINDE: "Hello." then bow', 'mrs linde; say "Hello."; then bow'),
        ("GUARD: sit down", "guard; sit down"),
        ("Mrs. Linde, sit down", "mrs linde; sit down"),
        ("Walk to Dr. Rank. Bow, Mrs. Linde.", "walk to dr rank; mrs linde; bow"),
        ("look at the St. Bernard", "look at the st bernard"),
        ("Guard. Two shot.", "guard; two shot"),
    ],
)
def test_ordinary_typing_reads_as_its_clean_form(typed, clean):
    assert stored(typed) == clean


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("wait 2,5 seconds", '"2,5" has a comma; write it as 2.5'),
        ("wait ,5 seconds", '",5" has a comma; write it as 0.5'),
        ("wait until frame 1,200", "write it as 1200"),
        *(
            (typed, "moves the camera, but is said to an actor")
            for typed in (
                *("Queen, pull back", "Guard, push in", "Push in, Guard", "Everyone, pull back", "Queen! Pull back!"),
                *("Queen, stand up and pull back", "Guard, reverse", "Guard, zoom in", "Guard, track Queen"),
            )
        ),
        ("push everyone", "not a direction"),
    ],
)
def test_what_would_be_misread_is_refused(typed, cause):
    with pytest.raises(DirectorError, match=cause):
        stored(typed)


def test_a_phrase_that_waits_for_its_click_is_addressed_too():
    assert [each.act for each in unfinished("* Right, walk to here, Guard", GRAMMAR)][:1] == [Select("Guard")]


def test_a_saved_take_has_a_direction_to_a_line_and_means_what_it_did():
    lines = "queen; and guard; stand up; page; dolly out; turn right; then sit down"
    assert stored(lines.replace("; ", "\n")) == lines


def test_joined_names_are_cast_renamed_and_kept_from_older_releases():
    take = parse_script("Character three and character two, bow", GRAMMAR)
    assert write_script(take, GRAMMAR).startswith("#! voice-director take: 2\n")
    assert renamed_script("queen and guard", GRAMMAR, {"Guard": "Page"}) == "queen and page"
    planner = Planner(Scenery(), built_in())
    planner.direct(take.directions[0])
    assert planner.selected == ("Character Three", "Character Two")
