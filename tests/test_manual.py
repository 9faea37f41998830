"""The manual says what the program does, and its links lead somewhere."""

import re
from pathlib import Path

import pytest

from tools.write_reference import REFERENCE, filled, shipped_grammar
from voice_director.language.grammar.grammar import load_grammar
from voice_director.language.reading.context import Context
from voice_director.language.reading.sentence import read_sentence

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").rglob("*.md"))]


def prose(page):
    return re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.DOTALL)


@pytest.mark.parametrize("name", ["phrases.md", "command-line.md", "formats.md"])
def test_what_is_generated_is_current(name):
    page = (REFERENCE / name).read_text(encoding="utf-8")
    emptied, blocks = re.subn(r"(<!-- generated: .*?\n).*?(<!-- end)", r"\1\2", page, flags=re.DOTALL)
    assert blocks and page == filled(emptied), "run python -m tools.write_reference"


def test_every_example_in_the_reference_can_be_said_and_typed():
    grammar = shipped_grammar()
    lines = re.findall(r"^## .*\n\n(`.*)", prose(REFERENCE / "phrases.md"), re.MULTILINE)
    assert len(lines) == len({rule.group for rule in grammar.book.rules})
    for example in re.findall(r"`(.*?)`", " ".join(lines)):
        assert grammar.parse_spoken(example.removesuffix("…").split()), example
        assert grammar.parse_typed(example.replace("…", '"Hello."')), example


def test_every_step_of_the_tutorial_is_a_direction():
    steps = re.findall(r"^\| `(.*?)`", prose(ROOT / "docs/guide/first-scene.md").partition("## 1.")[2], re.MULTILINE)
    assert steps
    grammar = load_grammar()
    assert [s for s in steps if not (grammar.parse_typed(s) or read_sentence(s.split(), Context(grammar)))] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_a_file_and_a_heading(page):
    def leads_somewhere(link):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not anchor or not target.exists():
            return target.exists()
        headings = re.findall(r"^#+ (.*)", prose(target), re.MULTILINE)
        return anchor in [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]

    links = re.findall(r"\]\((?!https?:)(\S+?)\)", re.sub(r"`.*?`", "", prose(page)))
    assert [link for link in links if not leads_somewhere(link)] == []
