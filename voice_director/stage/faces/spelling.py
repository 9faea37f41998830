"""The shapes that a mouth makes for a line, guessed from its letters. They have the Oculus visemes' names."""

import re
import unicodedata

VOWELS = ("aa", "E", "ih", "oh", "ou")
REST, GAP = "rest", "gap"  # at a stop or a comma; and between words, where a speaker may pause

# At each letter, the first that fits. Spelling is taken as English.
_RULES = (
    (r"(?<=m)b$|^k(?=n)|^w(?=r)|(?<=[aeiou])gh|(?<=[a-z][^aeiou])e(?=[sd]?$)(?<![ts]e(?=[ds]))", ""),
    (r"ph|[fv]+", "FF"),
    (r"[mbp]+", "PP"),
    (r"t?ch|sh|ti(?=on)|[szxj]+|c(?=[eiy])", "SS"),
    (r"(?<=^y)ou|oo|ew|ue$|ui|^wh?o$|(?<=^[td])o$|wh?|(?<=q)u|u(?=[^aeiou]e[sd]?$)", "ou"),
    (r"ou(?![rl])|ow(?=n)|(?<=^[hn])ow", "aa ou"),
    (r"o[iy]", "oh ih"),
    (r"a[wu]|a(?=l[lk])|o[awu]?", "oh"),
    (r"igh|^i(?=$|')|i(?=[^aeiou]e[sd]?$|[nl]d)|(?<=^[^aeiou])y$|(?<=^[^aeiou]{2})y$", "aa ih"),
    (r"a[iy]|ei|ey|a(?=[^aeiour]e[sd]?$)", "E ih"),
    (r"e[ea]|ie|(?<=^[bhmw])e$|(?<=^sh)e$|[iy]", "ih"),
    (r"e", "E"),
    (r"[au]", "aa"),
    (r"h", ""),
    (r"th|[a-z]", "DD"),
)
_ANY = re.compile("|".join(f"({pattern})" for pattern, _ in _RULES))


def shapes_of(text: str) -> list[str]:
    plain = "".join(c for c in unicodedata.normalize("NFKD", text.lower()) if not unicodedata.combining(c))
    shapes: list[str] = []
    for word in re.findall(r"[\w'’]+|[.,;:!?…—]+(?=.*\w)", plain):
        if not re.search(r"\w", word):
            shapes[-1:] = [REST] * bool(shapes)
            continue
        own = [each for found in _ANY.finditer(word) for each in _RULES[(found.lastindex or 1) - 1][1].split()]
        if not any(each in VOWELS for each in own):  # "The", a number, or another alphabet.
            own += ["E"] if own else ["DD", "aa", "DD", "E"] * (len(word) // 4) + ["DD", "aa"] * (len(word) % 4 > 0)
        shapes += [each for at, each in enumerate(own) if not at or each != own[at - 1]] + [GAP]
    return shapes[:-1]


def is_spelt(text: str) -> bool:
    """Whether its letters say how it sounds."""
    letters = [each for each in unicodedata.normalize("NFKD", text) if each.isalnum()]
    return sum(each.isascii() and each.isalpha() for each in letters) > 0.8 * len(letters)
