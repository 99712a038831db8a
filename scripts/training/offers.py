"""Invented offers: a price among other kinds of amount, in any order, markup and language of the word lists."""

import random
from dataclasses import dataclass
from decimal import Decimal
from functools import cache

from webominer.miner.words import _entries

_MONEY = ("${}", "£{}", "€{}", "{} €", "{} zł", "R$ {}", "{} kr", "{} lei", "{} TL")
_UNKNOWN = ("Velmora", "Tarsk prin", "Oduna Plex", "Kirro+", "Nima dor")
_CLASSES = {
    "price": "price",
    "old": "old-price",
    "member": "member-price",
    "instalment": "installment",
    "saving": "saving",
    "shipping": "shipping",
    "unit": "unit-price",
    "ex_tax": "price-ex-vat",
}
KINDS = {
    "old": 9,
    "member": 4,
    "coupon": 1,
    "cash": 2,
    "trade_in": 1,
    "instalment": 3,
    "unit": 3,
    "piece": 2,
    "saving": 2,
    "shipping": 2,
    "threshold": 1,
    "ex_tax": 2,
    "currency": 1,
    "bulk": 1.5,
    "other_offers": 1,
    "fee": 0.5,
}
"""How common each kind is."""


@cache
def _phrases() -> dict[tuple[str, str], list[str]]:
    return {(language, meaning): phrases for language, meaning, phrases in _entries()}


def phrase(chance: random.Random, language: str, *meanings: str) -> str:
    for each in (language, "en"):
        if known := [text for meaning in meanings for text in _phrases().get((each, meaning), ())[:12]]:
            return chance.choice(known).strip("()>").replace("*", "").replace("#", "3").capitalize()
    raise KeyError(meanings)


@dataclass
class Offer:
    markup: str
    price: Decimal | None
    old_price: Decimal | None
    pack: int


class Style:
    """How one invented shop writes its offers."""

    def __init__(self, chance: random.Random) -> None:
        self.chance = chance
        self.language = chance.choice(["en"] * 12 + sorted({language for language, _ in _phrases()}))
        self.money, self.has_classes = chance.choice(_MONEY), chance.random() < 0.5
        self.kinds = list(dict.fromkeys(chance.choices(list(KINDS), list(KINDS.values()), k=chance.randint(1, 3))))
        self.shares = {kind: chance.choice((1, 1, 0.6, 0.3)) for kind in self.kinds}
        self.order = ["price", *self.kinds]
        if chance.random() < 0.55:
            chance.shuffle(self.order)
        self.order.sort(key=lambda kind: kind == "currency")
        self.lines = {kind: self._line(kind) for kind in self.order}

    def offer(self, is_priced: bool = True) -> Offer:
        chance = self.chance
        price, pack = (
            Decimal(chance.randrange(6, 400)) + Decimal(chance.choice(("0", ".5", ".99"))),
            chance.choice((2, 4, 6, 24)),
        )
        old = _cents(price * Decimal(chance.uniform(1.1, 1.9)))
        factors = {
            "member": chance.uniform(0.7, 0.95),
            "coupon": 0.85,
            "cash": 0.95,
            "trade_in": chance.uniform(0.3, 0.8),
        }
        factors |= {
            "instalment": 1 / chance.choice((3, 6, 12)),
            "unit": chance.choice((0.13, 0.7, 1.33, 4)),
            "piece": 1 / pack,
        }
        factors |= {
            "ex_tax": 1 / 1.2,
            "currency": chance.choice((0.51, 1.96)),
            "bulk": 0.9,
            "other_offers": chance.uniform(0.5, 0.95),
        }
        values = {kind: _cents(price * Decimal(factor)) for kind, factor in factors.items()}
        values |= {"price": price, "old": old, "saving": old - price, "shipping": Decimal("4.95")}
        values |= {"threshold": Decimal(50), "fee": Decimal("1.5")}
        shown = [kind for kind in self.order if kind == "price" or chance.random() < self.shares[kind]]
        if not is_priced:
            shown = [kind for kind in shown if kind in ("shipping", "threshold", "saving", "trade_in", "fee")]
        lines = [
            self.lines[kind].format(self._written(values[kind], kind), round(100 - 100 * price / old)) for kind in shown
        ]
        paid = values["cash"] if "cash" in shown else price
        return Offer("".join(lines), paid if is_priced else None, old if "old" in shown else None, pack)

    def _written(self, value: Decimal, kind: str) -> str:
        number = f"{value:.2f}" if self.money[0] in "$£" else f"{value:.2f}".replace(".", ",")
        return f"{number} CHF" if kind == "currency" else self.money.format(number)

    def _line(self, kind: str) -> str:
        """A format for the amount and the percentage of the reduction."""
        chance = self.chance
        name = _CLASSES.get(kind, "price") if self.has_classes and chance.random() < 0.7 else f"x{chance.randrange(4)}"
        amount, (before, after) = "{0}", self._captions(kind)
        if kind == "old" and not before:
            amount = chance.choices(
                ("<s>{0}</s>", "<span>{0}</span><i>-{1}%</i>", "{0}"), (8, 1, 1 + 9 * (name[0] != "x"))
            )[0]
        if chance.random() < 0.5:
            before, after = (text and f"<span>{text}</span>" for text in (before, after))
            amount = f"<span>{amount}</span>"
        return f"<div class='{name}'>{before} {amount} {after}</div>"

    def _captions(self, kind: str) -> tuple[str, str]:
        chance, language = self.chance, self.language
        if kind == "price":
            said = "with_tax" if "ex_tax" in self.kinds else "one_off" if "member" in self.kinds else "now"
            return chance.choices(("", phrase(chance, language, said, "price"), _UNKNOWN[0]), (14, 5, 1))[0], ""
        if kind in ("unit", "piece"):
            return "", chance.choice(
                ("/kg", "/ l", "per 100 g", "/ zork") if kind == "unit" else ("each", "/ pc", "per dose", "zork")
            )
        if kind == "currency" or (kind == "old" and chance.random() < 0.75):
            return "", ""
        if kind == "threshold":
            return "Free delivery over", ""
        if kind == "member" and chance.random() < 0.15:
            return "", "<img src='/emblem.png' alt=''>"
        meanings = (kind, "loyalty") if kind == "member" else (kind,)
        is_unknown = chance.random() < (0.05 if kind == "cash" else 0.25)
        text = chance.choice(_UNKNOWN[1:]) if is_unknown else phrase(chance, language, *meanings)
        is_last = kind in ("member", "coupon", "cash", "instalment", "ex_tax", "shipping") and chance.random() < 0.5
        return ("", text) if is_last else (text + chance.choice(("", ":")), "")


def _cents(value: Decimal) -> Decimal:
    return value.quantize(Decimal("0.01"))
