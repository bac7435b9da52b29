"""How implementations split text. Each choice is read from probes that differ from plain text in one way."""

import re
import unicodedata
from collections.abc import Callable, Iterator

from metricref.ngrams import as_in_squad

from ...core.case import Case, Settings
from ...core.metric import Choice, Convention
from ...core.scenarios import Random, Scenario, Tier, Trigger
from .sentences import Pair, case_of, close_pair, pair

#: Normalisers agree on these at a word's end. On an apostrophe or a hyphen, each goes its own way.
_PROBED_MARKS = ",.?!"
_MARK_BECOMES = {"removed": "", "replaced by spaces": " ", "split off": " {}"}
_OTHER_WORDS = ("кот", "дом", "лес")

type Change = Callable[[Random, list[str]], list[str]]


def _is_mark(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def normalised(text: str, s: Settings) -> str:
    if s.get("normalize"):
        return as_in_squad(text)
    if s.get("case") == "ignored":
        text = text.lower()
    if "punctuation" in s:
        text = "".join(_MARK_BECOMES[s["punctuation"]].format(c) if _is_mark(c) else c for c in text)
    if s.get("non_ascii") == "dropped":
        text = text.encode("ascii", "ignore").decode()
    return re.sub(r"\b(an?|the)\b ?", "", text) if s.get("articles") == "dropped" else text


def is_beyond_probes(case: Case, s: Settings) -> bool:
    """The probes do not show what a subject with these settings makes of this text."""
    if "punctuation" not in s:
        return False
    text = " ".join([*case.truth.ravel().tolist(), *case.prediction.tolist()])
    return any(map(_is_mark, set(re.sub(rf"(?<=\w)[{_PROBED_MARKS}](?!\S)", "", text))))


def words(text: str, s: Settings) -> tuple[str, ...]:
    text = normalised(text, s)
    keeps_ends, keeps_repeats = s.get("outer_spaces") == "empty words", s.get("repeated_spaces") == "empty words"
    separator = (" " if s.get("tabs") == "kept" else r"\s") + ("" if keeps_repeats else "+")
    pieces = re.split(separator, text if keeps_ends else text.strip())
    return tuple(pieces if keeps_ends or keeps_repeats else filter(None, pieces))


def characters(text: str, s: Settings) -> str:
    text = normalised(text, s)
    if s.get("spaces") == "removed":
        return "".join(text.split())
    if s.get("repeated_spaces") == "collapsed":
        text = re.sub(r"\s+", " ", text)
    return text.strip() if s.get("outer_spaces") == "stripped" else text


def _probes(identifier: str, when: str, change: Change, draw: Callable[[Random, int], Pair] = pair) -> Scenario:
    """One side is changed, or both. The first two words are alike on both sides, so the change always shows."""

    def make(random: Random) -> Iterator[Case]:
        for index, length in enumerate((2, 3, 3, 5, 5, 9)):
            reference, hypothesis = (["sun", "map", *side] for side in draw(random, length))
            changed = change(random, reference), change(random, hypothesis)
            yield case_of([[(changed[0], hypothesis), (reference, changed[1]), changed][index % 3]])

    return Scenario(identifier, Trigger.ORDINARY, when, make, Tier.UNUSUAL)


def _capitalised(random: Random, plain: list[str]) -> list[str]:
    return [plain[0].title(), *plain[1:-1], plain[-1].upper()]


def _punctuated(random: Random, plain: list[str]) -> list[str]:
    return [f"{plain[0]},", *plain[1:-1], plain[-1] + str(random.choice(list(_PROBED_MARKS[1:])))]


def _in_another_script(random: Random, plain: list[str]) -> list[str]:
    return [plain[0] + str(random.choice(_OTHER_WORDS)), *plain[1:]]


def _with_article(random: Random, plain: list[str]) -> list[str]:
    return [plain[0], str(random.choice(["a", "an", "the"])), *plain[1:]]


_CHANGES: tuple[tuple[str, str, Change], ...] = (
    ("capitals", "on capital letters", _capitalised),
    ("punctuation", "on punctuation", _punctuated),
    ("other-scripts", "on letters beyond ASCII", _in_another_script),
    ("repeated-spaces", "on repeated spaces", lambda _, plain: [plain[0], "", *plain[1:]]),
    ("outer-spaces", "on spaces at the ends", lambda _, plain: ["", *plain, ""]),
    ("tabs", "on tabs", lambda _, plain: ["\t".join(plain[:2]), *plain[2:]]),
)
PROBES = tuple(_probes(*change) for change in _CHANGES)
CAPITALS, MARKS, OTHER_SCRIPTS, REPEATED_SPACES, OUTER_SPACES, TABS = PROBES
_WITH_ARTICLES = (*_CHANGES, ("articles", "on a, an and the", _with_article))
#: The same probes for scores that are 0 unless the texts share a run of words, or unless they are equal.
CLOSE_PROBES = tuple(_probes(*one, lambda random, length: close_pair(random, length + 7)) for one in _WITH_ARTICLES)
EQUAL_PROBES = tuple(_probes(*one, lambda random, length: (pair(random, length)[0],) * 2) for one in _WITH_ARTICLES)


def _convention(name: str, probes: Scenario, texts: dict[str, str], departs: bool = True) -> Convention:
    choices = [Choice({name: value}, text) for value, text in texts.items()]
    return Convention(name, choices, [probes.id], departs=departs)


_NORMALISING = (
    _convention("case", CAPITALS, {"ignored": "case is ignored"}),
    _convention("punctuation", MARKS, {how: f"punctuation is {how}" for how in _MARK_BECOMES}),
    _convention("non_ascii", OTHER_SCRIPTS, {"dropped": "letters beyond ASCII are dropped"}),
)
OF_WORDS = (
    _convention("repeated_spaces", REPEATED_SPACES, {"empty words": "two spaces have an empty word between them"}),
    _convention("outer_spaces", OUTER_SPACES, {"empty words": "a space at either end adds an empty word"}),
    _convention("tabs", TABS, {"kept": "a tab does not separate words"}, departs=False),
    *_NORMALISING,
)
OF_CHARACTERS = (
    Convention("spaces", [Choice({"spaces": "removed"}, "spaces are not counted")]),
    _convention("repeated_spaces", REPEATED_SPACES, {"collapsed": "repeated spaces count as one"}, departs=False),
    _convention("outer_spaces", OUTER_SPACES, {"stripped": "spaces at the ends are stripped"}, departs=False),
    *_NORMALISING,
)
_ARTICLES = _convention("articles", CLOSE_PROBES[-1], {"dropped": "a, an and the are dropped"})
OF_OVERLAP = (*OF_WORDS, _ARTICLES)
OF_CHARACTER_NGRAMS = (
    _convention("tabs", TABS, {"kept": "a tab counts as a character"}, departs=False),
    *OF_CHARACTERS[1:],
)
OF_ANSWERS = (
    *OF_CHARACTERS[1:],
    _convention("tabs", TABS, {"spaces": "a tab equals a space"}, departs=False),
    _ARTICLES,
)
