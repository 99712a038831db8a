"""Invented neighbours of a real title: other products that read almost the same, and other spellings of itself.

Labelled catalogues hold few pairs such as "Phone 15" and "Phone 15 Pro", and those are the costly mistakes.
"""

import re
from dataclasses import replace

from webominer.analysis.matching.pairs.titles import letters_of
from webominer.analysis.matching.pairs.word_lists import CHOICES, MARKERS, PLAIN

_COLOURS = ("white", "red", "blue", "green", "silver", "pink")
_SIZES = ("S", "M", "L", "XS", "AA", "AAA")


def other_product(record, partner, words, chance):
    """The two records, with the first made into another product. None if the chosen change does not fit the title."""
    own = record.title.split()
    theirs = set(map(letters_of, partner.title.split()))
    shared = [at for at, word in enumerate(own) if letters_of(word) in theirs - PLAIN - {""}]
    if len(shared) < 2:
        return None
    at, price, ending = chance.choice(shared[1:]), record.price, ""
    after_name = chance.choice(shared[1:4]) + 1
    kind = chance.choice(_KINDS)
    if kind in ("digit", "letter"):
        pattern = r"\d" if kind == "digit" else r"(?i)[a-z](?=[\w-]*\d\d)|(?<=\d\d)[a-z]"
        places = [(at, found.start()) for at in shared for found in re.finditer(pattern, own[at])]
        if not places:
            return None
        at, place = chance.choice(places)
        choices = sorted(set("123456789" if kind == "digit" else "abcdfhkrstx") - {own[at][place].lower()})
        own[at] = own[at][:place] + chance.choice(choices) + own[at][place + 1 :]
    elif kind == "word":
        at = chance.choice(shared)
        if not own[at].isalpha() or len(own[at]) < 3 or partner.codes:
            return None
        own[at] = chance.choice(words)
    elif kind == "edition":
        own.insert(after_name, chance.choice(sorted(MARKERS["edition"])))
    elif kind == "mark":
        if partner.codes or record.parts.terms.keys() != partner.parts.terms.keys():
            return None
        own.insert(
            chance.choice([after_name, len(own)]), chance.choice(["2", "3", "4", "V2", "II", "a", "S", *_COLOURS])
        )
    elif kind == "accessory":
        thing = chance.choice(sorted(MARKERS["accessory"]))
        own = chance.choice([[thing, "for", *own], [*own, thing]])
        price *= chance.choice([0.1, 0.3, 1])
    elif kind == "pack":
        count = chance.choice([2, 3, 4, 6, 12])
        own.append(chance.choice([f"({count} pack)", f"{count} pcs", f"x{count}"]))
        price *= count * 0.9
    elif kind == "bundle":
        own += ["+", *chance.sample(words, 2)]
    elif kind == "addition":
        if partner.codes or record.parts.terms.keys() != partner.parts.terms.keys():
            return None
        own += [chance.choice(sorted(MARKERS["addition"])), *chance.sample(words, chance.randint(1, 3))]
    elif kind == "negation":
        own.insert(at, chance.choice(sorted(MARKERS["negation"])))
    else:
        choices = [sorted(each) for each in chance.choice(CHOICES)] if kind == "choice" else [[it] for it in _SIZES]
        first, ending = map(chance.choice, chance.sample(choices, 2))
        own.append(first)
    changed = replace(record, title=" ".join(own), price=price)
    if not changed.parts.terms.keys() - partner.parts.terms.keys() - record.parts.terms.keys():
        return None
    return changed, replace(partner, title=f"{partner.title} {ending}") if ending else partner


_KINDS = [
    *["digit"] * 4,
    *["letter"] * 2,
    *["word"] * 3,
    *["edition"] * 2,
    *["mark"] * 2,
    *("accessory", "pack", "bundle", "negation", "addition", "addition", "mark", "choice", "size"),
]


def respelled(record, shop, chance):
    """The same product as another shop might list it."""
    words = record.title.split()
    if len(words) > 3 and chance.random() < 0.4:
        cut = chance.choice([at for at in range(1, len(words)) if not words[at - 1][-1].isdigit()] or [0])
        words = words[cut:] + words[:cut]
    if record.codes and "colour" not in record.attributes and chance.random() < 0.3:
        words.append(chance.choice(["black", "silver", "white"]))
    price = record.price * chance.choice([1, chance.lognormvariate(0, 0.15)])
    return replace(record, shop=shop, title=" ".join(words), price=price)
