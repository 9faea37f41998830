"""Each reader gives a result or our own error, and the same result however its file was typed or saved."""

import os
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import pytest

from tests.mangling import SAVINGS, mangled
from voice_director.base.errors import DirectorError
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import parse_script, read_script, write_script
from voice_director.motion.library.catalogue import read_catalogue
from voice_director.motion.library.clip_settings import read_settings
from voice_director.speech.clicks import read_clicks

MORE = int(os.environ.get("FUZZ_TIMES", "1"))
LINE = "Ça va?\u00a0Non \u2212 5\u202f°C, cafe\u0301."


def script(path):
    grammar = load_grammar(["José"], things=["Café.001"])
    take = parse_script(read_script(path), grammar, path)
    assert parse_script(write_script(take, grammar), grammar) == take
    return replace(take, casting=len(take.casting))


def phrases(path):
    """Added to a tiny language, which compiles much sooner than English."""
    grammar = load_grammar(file=Path(__file__).parent / "formats" / "grammar-1.yaml", own=path)
    return parse_script("olé. bummle. creep on two steps", grammar)


def grammar(path):
    return parse_script("geh und dann dreh zwanzig; grüße", load_grammar(file=path))


READERS = {
    "scene.txt": (
        script,
        '#! voice-director take: 1\n#! clips: built-in\n#! first frame: -5\n#! cast: "Character One" "José"\n'
        f'José. Walk to here (3, -2.5) and say "{LINE}" [line.flac] # a comment\n'
        '@2.5 turn left by forty-five degrees; "José", walk to the Café.001 then wait for 2 seconds\n',
        25,
    ),
    "scene.clicks": (read_clicks, "# seconds x y\n1.5 3 -2.5\n4 -1 0.25 # the ball\n", 300),
    "catalogue.toml": (
        read_catalogue,
        'format = 1\n[clips."walk fast"]\nfile = "a.bvh"\nkind = "gait"\nframes = [2, 40]\nanchored = true\n'
        '[clips."plié"]\nfile = "b.bvh"\nkind = "once"\nevents = { grasp = 12.5 }\njoints = ["Head"]\n',
        300,
    ),
    "bow.clip.toml": (
        lambda path: read_settings(path.with_name("bow.bvh")),
        'format = 1\nkind = "loop"\nfirst = 3\nlast = 40\nfps = 29.97\n',
        300,
    ),
    "phrases.yaml": (
        phrases,
        f'olé:\n  - wave\n  - say "{LINE}"\n"greet {{actor}}": "face {{actor}} then wave"\n'
        'macros:\n  "creep [on] {steps} steps": "walk {steps} steps"\nsynonyms:\n  bummle: geh\n',
        20,
    ),
    "de.yaml": (
        grammar,
        'language: de\nlinks:\n  then: "[und] dann"\nfillers: {hesitations: [äh]}\nnumber_forms: {"eins": "ein"}\n'
        'lists:\n  "grad": {from: 10, to: 20}\nparts:\n  "los": "(geh|lauf)"\nrules:\n'
        '  - act: Move\n    slots: {gait: "walk"}\n    say: "<los> [mal]"\n'
        '  - act: Turn\n    slots: {side: "left"}\n    say: ["dreh {grad:degrees}"]\nphrases:\n  grüße: wave\n',
        60,
    ),
}


def saved(folder, name, text):
    (folder / name).write_bytes(text.encode())
    return folder / name


@pytest.mark.parametrize("name", READERS)
def test_a_file_reads_the_same_however_it_was_typed_or_saved(tmp_path, name):
    read, text, _ = READERS[name]
    clean = read(saved(tmp_path, name, text))
    assert (repr(LINE) in repr(clean)) == (LINE in text)
    for how, change in SAVINGS.items():
        assert read(saved(tmp_path, name, change(text))) == clean, how


@pytest.mark.parametrize("name", READERS)
def test_a_mangled_file_gives_a_result_or_a_message(tmp_path, name):
    read, text, times = READERS[name]
    for seed in range(times * MORE):
        with suppress(DirectorError):
            read(saved(tmp_path, name, mangled(text, seed)))


def doubling(line, first):
    return first + "".join(line.format(n=n, before=n - 1) for n in range(1, 60))


RULE = "rules: [{act: Stop, say: <p59>}]\n"


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("phrases.yaml", doubling("a{n}: &a{n} [*a{before}, *a{before}]\n", "a0: &a0 walk\n"), "aliases"),
        ("phrases.yaml", "again: &a [*a]", "aliases"),
        ("phrases.yaml", "a: " + "[" * 2000, "too many brackets"),
        ("phrases.yaml", "- " * 50_000, "too many brackets"),
        ("phrases.yaml", f'"{"(" * 50}go{")" * 50}": walk', "deeper than the limit of 20"),
        ("phrases.yaml", f'"go{"[a][b]" * 30}": walk', "too many choices"),
        ("phrases.yaml", f'"{"go " * 300}": walk', "limit of 100 words"),
        ("phrases.yaml", f"go: {'walk and ' * 1000}walk", "at most 1000 words"),
        ("phrases.yaml", "".join(f"go {n}: walk\n" for n in range(501)), "line 501: .*limit of 500 phrases"),
        ("de.yaml", doubling("  p{n}: <p{before}> <p{before}>\n", "language: de\nparts:\n  p0: a\n") + RULE, "limit"),
        ("de.yaml", 'language: de\nphrases: {a: walk}\nnumber_forms: {"(.*)*x": a}', "no group"),
        ("catalogue.toml", "format = 1\nclips = " + "[" * 5000, "too many brackets"),
        ("catalogue.toml", "format = 1\n" + "a." * 50_000 + "a = 1", "line 2: .*dots"),
        ("catalogue.toml", "format = true", "must start with"),
        ("bow.clip.toml", "format = 1\nlast = 1000000000", "from 1 to 200000"),
        ("scene.clicks", "1 1e30 0", "line 1: .*10 km"),
        ("scene.clicks", "1 0 0\n" * 10_001, "line 10001: .*limit of 10000 clicks"),
    ],
    ids=lambda value: value[:20],
)
def test_a_small_file_that_stands_for_a_huge_one_is_refused(tmp_path, name, text, cause):
    with pytest.raises(DirectorError, match=f"{name}.*{cause}"):
        READERS[name][0](saved(tmp_path, name, text))


@pytest.mark.parametrize("name", READERS)
def test_a_file_of_a_gigabyte_is_refused_by_its_size(tmp_path, name):
    os.truncate(path := saved(tmp_path, name, ""), 10**9)
    with pytest.raises(DirectorError, match=f"{name}: this is larger than the limit"):
        READERS[name][0](path)
