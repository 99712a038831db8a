"""Full text. The terms are made here, so that both engines find the same offers in any script."""

import re
from collections.abc import Iterable, Sequence
from itertools import pairwise

from sqlalchemy import Connection, Select, bindparam, select, text

from webominer.analysis.attributes import Definitions
from webominer.analysis.attributes.quantities import plain
from webominer.analysis.attributes.reading import readings
from webominer.analysis.words import UNSPACED, fold, key, tokens
from webominer.warehouse.schema.questions import offer_words

_RUN = re.compile(f"[{UNSPACED}]+")
_PIECE = re.compile(r"\d+|\D+")
_LONGEST_TERM = 64
_SHORTEST_PREFIX = 4
_MOST_WORDS = 64

Term = tuple[str, bool]
"""A term, and whether it may be the start of a longer one."""
Query = list[list[list[Term]]]
"""All of: any of: all of these terms."""


def terms_of(content: str) -> set[str]:
    """Its words, the letters and digits of "5070ti" apart, and neighbouring characters where there are no spaces."""
    words = set(tokens(content))
    words.update([piece for word in words if not word.isalpha() for piece in _PIECE.findall(word)])
    if not content.isascii():
        words.update(first + second for run in _RUN.findall(fold(content)) for first, second in pairwise(run))
    return {word[:_LONGEST_TERM] for word in words}


def measure_term(attribute: str, value: float) -> str:
    return f"q{key(attribute)}{value:.6f}".rstrip("0").replace(".", "p")


def store(connection: Connection, documents: Sequence[tuple[int, set[str], set[str]]]) -> None:
    """Each document is an offer's id, the terms that name it, and its other terms."""
    name, body = (":name", ":body")
    if connection.dialect.name == "postgresql":
        name, body = (f"array_to_tsvector(string_to_array({it}, ' '))" for it in (name, body))
    connection.execute(
        text(f"INSERT INTO offer_words (rowid, name, body) VALUES (:id, {name}, {body})"),
        [{"id": id, "name": " ".join(named), "body": " ".join(named | other)} for id, named, other in documents],
    )


def parse(words: str, definitions: Definitions) -> Query:
    """Every word must occur. A quantity such as 17" may occur in any unit."""
    words = plain(words[:1000])
    measures: dict[tuple[int, int], list[list[Term]]] = {}
    for quantity, attribute, value, _, _ in readings(words, definitions):
        measures.setdefault((quantity.start, quantity.end), []).append([(measure_term(attribute.name, value), False)])
    query: Query = []
    for (start, end), spellings in reversed(measures.items()):
        written = tokens(words[start:end])
        # A bare 17 is not 17", but "17 inch" as it stands in a review is.
        is_bare = all(map(str.isdigit, written))
        query.append(spellings if is_bare else [*spellings, [(word, False) for word in written]])
        words = f"{words[:start]} {words[end:]}"
    folded = fold(words)
    for run in _RUN.findall(folded):
        query.append([[(pair, False) for pair in list(map("".join, pairwise(run))) or [run]]])
    query += [_spellings(word[:_LONGEST_TERM]) for word in tokens(_RUN.sub(" ", folded))]
    return query[:_MOST_WORDS]


def exactly(words: Iterable[str]) -> Query:
    return [[[(word[:_LONGEST_TERM], False)]] for word in words]


def matching(connection: Connection, query: Query, *, in_name: bool = False) -> Select[int]:
    """The ids of the offers that satisfy a query. Terms hold no punctuation, so quoting them is safe."""
    column = "name" if in_name else "body"
    is_sqlite = connection.dialect.name == "sqlite"
    every, either, quote, more = (" AND ", " OR ", '"', "*") if is_sqlite else (" & ", " | ", "'", ":*")

    def spelled(terms: list[Term]) -> str:
        return every.join(f"{quote}{term}{quote}{more if is_prefix else ''}" for term, is_prefix in terms)

    written = every.join(f"({either.join(f'({spelled(terms)})' for terms in choices)})" for choices in query)
    if is_sqlite:
        return select(offer_words.c.rowid).where(offer_words.c.offer_words.op("MATCH")(f"{column}: ({written})"))
    as_written = text("CAST(CAST(:terms AS text) AS tsquery)").bindparams(bindparam("terms", written, unique=True))
    return select(offer_words.c.rowid).where(offer_words.c[column].op("@@")(as_written))


def satisfies(content: str, query: Query) -> bool:
    """`matching`, for a text that is not in the index."""
    terms = terms_of(content)

    def has(term: str, is_prefix: bool) -> bool:
        return term in terms or (is_prefix and any(each.startswith(term) for each in terms))

    return bool(query) and all(any(all(has(*term) for term in spelling) for spelling in choices) for choices in query)


def _spellings(word: str) -> list[list[Term]]:
    pieces = _PIECE.findall(word)
    if word.isdigit():
        return [[(word, False)]]
    choices = [[(word, len(word) >= _SHORTEST_PREFIX)]]
    if len(pieces) > 1 and min(map(len, pieces)) > 1:
        choices.append([(piece, False) for piece in pieces])
    if word.isalpha() and len(word) > 2:
        choices += [[(other, False)] for other in _other_numbers(word)]
    return choices


def _other_numbers(word: str) -> list[str]:
    """The singular of a plural and the reverse, where an s makes the difference."""
    if word.endswith("ies"):
        return [f"{word[:-3]}y", word[:-1]]
    if word.endswith(("ches", "shes", "sses", "xes")):
        return [word[:-2], word[:-1]]
    if word.endswith("s") and not word.endswith("ss"):
        return [word[:-1]]
    return [f"{word[:-1]}ies", f"{word}s"] if word.endswith("y") else [f"{word}s"]
