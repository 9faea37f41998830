"""A mark's optional z, in each place where marks are written."""

import pytest

from tests.reactions.xaml_stage import load
from voice_director.base.errors import DirectorError
from voice_director.direction.tokens import read_mark, write_mark
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.script import edited_script, parse_script, write_script
from voice_director.reactions.xaml.export import write_xaml

FLAT, RAISED = (parse_script(f"Walk to here {mark}", load_grammar()) for mark in ("(1, 2)", "(1, 2, 0)"))


@pytest.mark.parametrize("text", ["(1, -2.5)", "(1, -2.5, 0)", "(0, 0, -3.25)"])
def test_a_mark_is_written_as_it_was_read(text):
    assert write_mark(read_mark(text)) == write_mark(read_mark(text.replace(" ", ""))) == text


@pytest.mark.parametrize("text", ["(1, 2, 3, 4)", "(1, 2,)", "(1, 2, nan)", "(1, 2, 1e9)", "(3,5, 2)", "(3, 2,5)"])
def test_a_bad_z_or_a_decimal_comma_is_refused(text):
    with pytest.raises(DirectorError, match="mark"):
        read_mark(text)


def test_only_a_take_with_a_z_is_in_format_two(tmp_path):
    grammar = load_grammar()
    for version, take in enumerate((FLAT, RAISED), 1):
        assert write_script(take, grammar).startswith(f"#! voice-director take: {version}\n")
        assert f'take="{version}"' in (xaml := write_xaml(take, grammar))
        assert load(tmp_path, xaml).header.directions[0].marks == take.directions[0].marks
    assert edited_script(write_script(FLAT, grammar), {0: RAISED.directions}, grammar) == write_script(RAISED, grammar)
