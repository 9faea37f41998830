"""Files as people save them, and as accidents leave them."""

import random
import re
import unicodedata

PIECES = (
    *"\"'“”‘’«»()[]{}<>|;:,.#@!&*-+=\\/ \t\n\r\0\x85\u00a0\u2028\ufeff\u0301\u2212²٣ßİ",
    *(
        "nan",
        "inf",
        "1e999",
        "-1",
        "0",
        "1e30",
        "9" * 30,
        "9" * 5000,
        "0x" + "f" * 5000,
        "true",
        "null",
        "~",
        "[]",
        "{}",
    ),
    *("&a ", "*a", "<<: ", "? ", "!!binary ", "!!python/object:os.system ", "---\n", "\\ud800", "\\U99999999"),
    *("2020-13-45", "1979-05-27", "[" * 400, "(" * 400, "{a=" * 400, "a." * 400, "[a]" * 40, "(a;b)", "{actor}", "#! "),
)


def mangled(text, seed):
    """With a few pieces put in, taken out, repeated or moved."""
    dice, pieces = random.Random(seed), re.findall(r"\w+|\W", text)
    for _ in range(dice.choice([1, 1, 2, 4])):
        first = dice.randrange(len(pieces) or 1)
        some = pieces[dice.randrange(len(pieces) or 1) :][: dice.randint(1, 12)]
        other = dice.choice([[dice.choice(PIECES)], [dice.choice(PIECES)], [], some[:1], some, some * 30])
        pieces[first : first + dice.choice([0, 1, 1, 2, 8])] = other
    return "".join(pieces)


def _outside_lines(change):
    """What an actor says, and the file that it is in, are left alone."""
    kept = re.compile(r'((?<=say )"[^"]*"|"\w+\.bvh"|\w+\.flac)')
    return lambda text: "".join(each if n % 2 else change(each) for n, each in enumerate(kept.split(text)))


def _swapped(old, new):
    return _outside_lines(lambda text: text.replace(old, new))


SAVINGS = {
    "BOM": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "soft returns": lambda text: text.replace("\n", "\v"),
    "line separators": lambda text: text.replace("\n", "\u2028"),
    "blank lines and trailing spaces": lambda text: "\n" + text.replace("\n", " \n\u00a0\n"),
    "no last line end": str.rstrip,
    "non-breaking spaces": _swapped(" ", "\u00a0"),
    "narrow spaces": _swapped(" ", "\u202f"),
    "ideographic spaces": _swapped(" ", "\u3000"),
    "zero-width spaces": _swapped(" ", " \u200b"),
    "soft hyphens": _swapped("al", "a\u00adl"),
    "minus signs": _swapped("-", "\u2212"),
    "non-breaking hyphens": _swapped("-", "\u2011"),
    "en dashes": _outside_lines(lambda text: re.sub(r"-(?=\d)", "\u2013", text)),
    "curly quotes": lambda text: re.sub(r'"([^"\n]*)"', r"“\1”", text),
    "capitals": _outside_lines(lambda text: re.sub(r'"[^"]*"|[^"]+', _upper_unless_quoted, text)),
    "separate accents": _outside_lines(lambda text: unicodedata.normalize("NFD", text)),
}


def _upper_unless_quoted(match):
    return match[0] if match[0].startswith('"') else match[0].upper()
