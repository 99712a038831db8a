"""Reading users' pattern tables."""

import contextlib
import pickle
import random
import re
from pathlib import Path

import pytest

from webominer import WebominerError, extract
from webominer.errors import LimitError
from webominer.miner.custom import load_patterns, read_patterns

EXAMPLES = Path(__file__).parents[2] / "examples" / "patterns"
ARTICLE = (EXAMPLES / "article.toml").read_text(encoding="utf-8")


def table(pattern="title year?", rest="", name="note"):
    return f'type = "{name}"\n[[rows]]\npattern = "{pattern}"\n{rest}'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("type = ", "not valid TOML"),
        ("type = “note”", "it holds '“'"),
        ("", "must name its tuple type"),
        (table(name="My Notes"), "must name its tuple type"),
        ('type = "note"', "needs [[rows]]"),
        ("minimum = 0\n" + table(), "`minimum` must be"),
        ("minimun = 2\n" + table(), "did you mean 'minimum'"),
        (table("title (year"), "'(' is not closed"),
        (table("title year)"), "unexpected ')'"),
        (table("title, year"), "',' is no role"),
        (table("Title"), "'Title' is no role"),
        (table("title |"), "a role is missing"),
        (table("title? year*"), "accepts an empty block"),
        (table("(" * 50 + "a" + ")" * 50), "nested more than"),
        (table(rest="penalty = -1"), "a penalty must be"),
        (table(rest="penalty = nan"), "a penalty must be"),
        (table(rest="absent = { yaer = 1 }"), "did you mean 'year'"),
        (table(rest="[roles.titel]"), "did you mean 'title'"),
        (table(rest='[roles.year]\nkind = "date"'), "unknown kind 'date'"),
        (table(rest='[roles.year]\nmatch = "(19"'), "no regular expression"),
        (table(rest='[roles.year]\nselector = "li >"'), "no CSS selector"),
        (table(rest="[roles.year]\nhints = [1]"), "must be a list of words"),
        (table("title colour", name="product"), "has no role 'colour'"),
        (table("title", "[roles.title]", name="product"), "are built in"),
    ],
)
def test_a_fault_is_named_with_its_file(text, message):
    with pytest.raises(WebominerError, match=f"^mine.toml: .*{re.escape(message)}"):
        read_patterns(text, "mine.toml")


def test_a_table_that_would_explode_meets_a_limit():
    with pytest.raises(LimitError, match="5,000 states"):
        read_patterns(table("{" + " ".join(f"role{number}" for number in range(30)) + "}"))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
def test_files_are_read_as_editors_save_them(tmp_path, encoding, ending):
    (path := tmp_path / "article.toml").write_bytes(ARTICLE.replace("\n", ending).encode(encoding))
    assert load_patterns([path])[0].automaton.roles == ["title", "author", "year", "topic"]


def test_a_missing_file_and_a_second_definition_are_refused(tmp_path):
    (other := tmp_path / "other.toml").write_text(table(name="article"))
    for paths, message in (
        ([tmp_path / "none.toml"], "No such file"),
        ([EXAMPLES / "article.toml", other], "already defines the type 'article'"),
    ):
        with pytest.raises(WebominerError, match=message):
            load_patterns(paths)


def test_a_table_can_go_to_a_worker():
    original = read_patterns(ARTICLE)
    assert original.decoder
    copy = pickle.loads(pickle.dumps(original))
    assert copy == original
    assert copy.decoder.decode([(0, {"author": 1}), (1, {"title": 1})]).roles == ("author", "title")


def test_a_damaged_table_works_or_is_refused():
    chance, page = random.Random(4), (EXAMPLES / "library.html").read_bytes()
    signs = [*"(){}|?*+\"'[]=\\ \n\0é", "title", "year", "{}", "()"]
    values = ["1", "true", "[]", '""', "{}", "[[]]", "1e999", "2020-01-01", '"(a)|"', '"link"', '"number"', '"*"']
    keys = ["kind", "hints", "match", "split", "selector", "penalty", "absent", "name", "pattern", "roles", "skips"]
    worked = 0
    for _ in range(400):
        lines = ARTICLE.splitlines()
        at = chance.randrange(len(lines))
        if chance.random() < 0.5:
            cut = chance.randint(0, len(lines[at]))
            lines[at] = lines[at][:cut] + chance.choice(signs) + lines[at][cut + chance.randint(0, 3) :]
        else:
            lines[at : at + chance.randint(0, 1)] = [f"{chance.choice(keys)} = {chance.choice(values)}"]
        with contextlib.suppress(WebominerError):
            read = read_patterns("\n".join(lines))
            for found in extract(page, patterns=[read]).custom:
                assert set(found.fields) <= set(read.automaton.roles)
            worked += 1
    assert 30 < worked < 370
