"""What a short text means to a shopper, in any of the languages in data/words/. Its README gives the notation."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache
from importlib.resources import files

__all__ = ["languages", "meanings", "unit_after"]

# Thai, kana, Han and Hangul do not set words (or their endings) apart, so there each character is a token.
_UNSPACED = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af"
_TOKEN = re.compile(rf"[#/%+]|[{_UNSPACED}]|[\u0900-\u0dff]+|[^\W\d_{_UNSPACED}]+")
_NUMBER = re.compile(r"\d+(?:[.,]\d+)*")
_ASCII_WORDS = bytes(
    ord(each.lower() if each.isalpha() else "#" if each in "0123456789#/%+" else " ") for each in map(chr, range(128))
).ljust(256)
"""Letters in lower case, with a # for whatever needs the slower patterns."""
_ASCII_TOKEN = re.compile(r"[a-z]+|[#/%+]")
_ASCII_NUMBER = re.compile(r"[0-9][0-9]*(?:[.,][0-9]+)*")
_SPELLINGS = str.maketrans(
    "άέήίόύώёأإآیکşţ", "αεηιουωеااايكșț", "\u0307\u0640\u00ad\u200c\u064b\u064c\u064d\u064e\u064f\u0650\u0651\u0652"
) | {ord("ı"): ord("i")}
_RESPELT = re.compile(f"[{''.join(map(chr, _SPELLINGS))}]")
_NOT_WORDS = frozenset("#/%+")
_QUANTITY = re.compile(r"(\d+(?:[.,]\d+)?) ?")
_SHORTEST_STEM = 4
_LONGEST_TEXT = 300
_NEGATION_REACH = 1
_UNREPORTED = frozenset(("nothing", "negation"))
_NOTHING: frozenset[str] = frozenset()


class _Node:
    """A step in the tree of phrases, with the meanings of the phrase that ends here."""

    __slots__ = ("alone", "anywhere", "last", "stems", "words")

    def __init__(self) -> None:
        self.words: dict[str, _Node] = {}
        self.stems: dict[str, dict[str, _Node]] = {}
        self.anywhere = self.last = self.alone = _NOTHING


@lru_cache(maxsize=50_000)
def meanings(text: str) -> frozenset[str]:
    """The meanings of the phrases in a text's first 300 characters. Where phrases overlap, the longest wins."""
    tokens = _tokens(text[:_LONGEST_TEXT])
    root = _phrases()
    words, stems = root.words, root.stems
    found, read_until, negated_until = _NOTHING, 0, -1
    for start, token in enumerate(tokens):
        if (node := words.get(token)) and not (node.anywhere or node.last or node.alone):
            # Many words, and every number, open some phrase. The next word rules nearly all of those out.
            following = tokens[start + 1] if start + 1 < len(tokens) else ""
            node = node if following in node.words or following[:_SHORTEST_STEM] in node.stems else None
        if (node or token[:_SHORTEST_STEM] in stems) and start >= read_until:
            end, meant = _longest(root, tokens, start, start)
            if "negation" in meant:
                negated_until = end + _NEGATION_REACH
            elif "in_stock" in meant and start <= negated_until:
                meant = frozenset(("out_of_stock",))
            elif "member" in meant and start < negated_until:
                meant = frozenset(("price",))
            if meant:
                found, read_until = found | meant, end
    return found - _UNREPORTED if found else found


@lru_cache(maxsize=10_000)
def unit_after(text: str) -> str | None:
    """The unit of a price that this text follows: "kg" for "/kg", "100 ml" for "per 100 ml", "piece" for "/Stk"."""
    per, unit, names = _units()
    text = _fold(text[:60]).lstrip(" ()[]*,.\u200e\u200f")
    lead_in = per.match(text)
    if lead_in is None:
        return None
    quantity = _QUANTITY.match(text, lead_in.end())
    found = unit.match(text, (quantity or lead_in).end())
    if found is None:
        return None
    count = quantity[1].replace(",", ".") if quantity else "1"
    return names[found[0]] if float(count) == 1 else f"{count} {names[found[0]]}"


def languages() -> list[str]:
    return sorted({language for language, _, _ in _entries()})


def _fold(text: str) -> str:
    if text.isascii():
        return text.lower()
    text = unicodedata.normalize("NFKC", text).casefold()
    return text.translate(_SPELLINGS) if _RESPELT.search(text) else text


def _tokens(text: str) -> list[str]:
    if text.isascii():
        spaced = text.encode().translate(_ASCII_WORDS).decode()
        if "#" not in spaced:
            return spaced.split()
        return _ASCII_TOKEN.findall(_ASCII_NUMBER.sub("#", text.lower()))
    return _TOKEN.findall(_NUMBER.sub("#", _fold(text)))


def _longest(node: _Node, tokens: list[str], start: int, at: int) -> tuple[int, frozenset[str]]:
    """Where the longest phrase through `node` ends, and its meanings."""
    meant = node.anywhere
    if node.last and (at == len(tokens) or tokens[at] == "#"):
        meant |= node.last
    if node.alone and _NOT_WORDS.issuperset(tokens[:start]) and _NOT_WORDS.issuperset(tokens[at:]):
        meant |= node.alone
    end = at
    if at < len(tokens):
        token = tokens[at]
        steps = [node.words[token]] if token in node.words else []
        if stems := node.stems.get(token[:_SHORTEST_STEM]):
            steps += [step for stem, step in stems.items() if token.startswith(stem)]
        for step in steps:
            further, more = _longest(step, tokens, start, at + 1)
            if more and further > end:
                end, meant = further, more
    return end, meant


@cache
def _entries() -> list[tuple[str, str, list[str]]]:
    """Each line of each list: its language, its meaning, its phrases."""
    entries = []
    for path in sorted((files("webominer.miner") / "data" / "words").iterdir(), key=lambda path: path.name):
        if path.name.endswith(".txt"):
            for line in _fold(path.read_text(encoding="utf-8")).replace("\n  ", " ").splitlines():
                meaning, _, phrases = line.partition(": ")
                if phrases and not line.startswith("#"):
                    entries.append((path.name.removesuffix(".txt"), meaning, phrases.strip().split(", ")))
    return entries


@cache
def _phrases() -> _Node:
    root = _Node()
    for _, meaning, phrases in _entries():
        if meaning == "per" or meaning.startswith("unit "):
            continue
        meant = frozenset(meaning.split())
        for phrase in phrases:
            for spelling in _spellings(phrase):
                _add(root, spelling, meant)
    return root


def _spellings(phrase: str) -> Iterator[str]:
    """Capitals often lose their accents. A short word would then be another language's, so it keeps them."""
    yield phrase
    if len(phrase) > 5 and not phrase.isascii():
        plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", phrase))
        if plain.isascii():
            yield plain


def _add(root: _Node, phrase: str, meant: frozenset[str]) -> None:
    node = root
    for word in phrase.split():
        tokens = _TOKEN.findall(word)
        stem = tokens.pop() if "*" in word else None
        for token in tokens:
            node = node.words.get(token) or node.words.setdefault(token, _Node())
        if stem:
            node = node.stems.setdefault(stem[:_SHORTEST_STEM], {}).setdefault(stem, _Node())
    if phrase[0] == "(":
        node.alone |= meant
    elif phrase[-1] == ">":
        node.last |= meant
    else:
        node.anywhere |= meant


@cache
def _units() -> tuple[re.Pattern[str], re.Pattern[str], dict[str, str]]:
    """What leads in to a unit, the units' spellings, and the name of each."""
    per = {phrase for _, meaning, phrases in _entries() if meaning == "per" for phrase in phrases}
    names = {
        phrase: meaning.removeprefix("unit ")
        for _, meaning, phrases in _entries()
        if meaning.startswith("unit ")
        for phrase in phrases
    }
    lead_in, unit = ("|".join(map(re.escape, sorted(each, key=len, reverse=True))) for each in (per, names))
    word_end = rf"(?![^\W\d_{_UNSPACED}])"
    return re.compile(rf"(?:/|(?:{lead_in}){word_end}) ?"), re.compile(rf"(?:{unit}){word_end}"), names
