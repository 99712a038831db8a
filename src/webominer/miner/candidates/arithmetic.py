"""How each amount of an offer stands to the others. Sums and percentages say what words and classes may not."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from webominer.miner.candidates.card import Candidate
from webominer.miner.model import holding
from webominer.page.signs import SIGNS

AGAINST_THE_PRICE = ["not above the price", "above the price", "far above the price", "the price is marked as reduced"]
AGAINST_THE_PRICE += [
    "apart from the price",
    "the price is for cash",
    "the next higher amount",
    "several times the price",
]
"""Features for the old price alone. They are added once the price has been scored."""
_CONDITIONS = {f"{where}:{kind}" for where in ("before", "after", "box", "class") for kind in ("member", "coupon")}
_OTHER_KINDS = {
    f"{side}:{kind}" for side in ("before", "after") for kind in ("instalment", "fee", "ex_tax", "trade_in")
}
_OTHER_KINDS |= {f"before:{kind}" for kind in ("saving", "shipping", "bulk", "other_offers", "used")} | _CONDITIONS
_OTHER_KINDS |= {f"class:{hint}" for hint in ("unit", "instalment", "shipping", "ex_tax", "trade_in", "bulk")}
_OTHER_KINDS |= {"a unit follows", "negative", "in the title", "a multiple", "for many", "high end", "after:bulk"}
_OTHER_KINDS |= {"in a sentence", "after:used"}
_OTHER_KINDS |= {"ends the title", "on a condition", "in a second currency", "a share of another", "per something"}
_SAID_NET = {"before:ex_tax", "after:ex_tax"}
_NET = _SAID_NET | {"class:ex_tax"}
_FORMER = frozenset(("struck", "before:old", "class:old"))
_FOR_CASH = frozenset(("before:cash", "after:cash", "class:cash", "box:cash"))
_MARKS = _FORMER | _FOR_CASH | {"before:from", "before:now", "low end"}
_EXPLANATIONS = _OTHER_KINDS | _FORMER | {"struck elsewhere", "before the stated reduction", "a difference"}
_EXPLANATIONS |= {"another less its tax", "after:shipping", "no sign among signed", "dearer than in cash"}
_ASIDES = frozenset(("in brackets", "among words", "an unknown caption", "in the title", "ends the title"))
_SAVING = frozenset(("before:saving", "after:saving", "negative", "class:saving"))
_WITH_TAX = frozenset(("before:with_tax", "after:with_tax", "class:with_tax"))
_USUAL_TAXES = (19, 20, 21, 22, 23)
_TAXES = (*_USUAL_TAXES, 5, 5.5, 7, 8, 8.1, 9, 10, 15, 16, 18, 24, 25, 25.5, 27)
_PERCENTAGE = re.compile(r"(?<![\d.,])(\d\d?)(?:[.,]\d+)? ?%|% ?(\d\d?)(?!\d)")
_QUANTITY = re.compile(r"\d(?<![\d.,]\d)\d{0,3}(?:[.,]\d{1,3})?(?![\d.,]*%)")
_BESIDE = 10
Pairs = list[tuple[Candidate, float]]


def is_explained(candidate: Candidate) -> bool:
    """Whether something says why the amount is not the price."""
    return _has(candidate, _EXPLANATIONS)


def _is_of_another_kind(candidate: Candidate) -> bool:
    """Whether something marks the amount as other than what anyone pays for one."""
    return _has(candidate, _OTHER_KINDS)


def _has(candidate: Candidate, names: frozenset[str] | set[str]) -> bool:
    features = candidate.features
    return not names.isdisjoint(features) and any(features[name] > 0.5 for name in names.intersection(features))


def compare_amounts(candidates: Sequence[Candidate], text: str, signs: Counter[str | None]) -> None:
    """`text` is what else the offer says: its name, quantities and percentages. `signs` are those of the page."""
    pairs = [(candidate, value) for candidate in candidates if (value := float(candidate.text))]
    uses = Counter(value for _, value in pairs)
    if len(uses) <= 1:
        for candidate, _ in pairs:
            candidate.features["the only amount"] = 1.0
        return
    percentages = [int(one or other) for one, other in _PERCENTAGE.findall(text)] if "%" in text else []
    _mark_currencies(pairs, signs)
    _mark_kinds(pairs, text, percentages)
    shown = [(c, value) for c, value in pairs if c.features.keys().isdisjoint(("no sign", "hidden"))] or pairs
    plain = [(c, value) for c, value in shown if not _is_of_another_kind(c)] or shown
    struck = {
        value
        for candidate, value in pairs
        if "struck" in candidate.features and "in a sentence" not in candidate.features
    }
    former = struck | {value for c, value in plain if _has(c, _FORMER)}
    conditional = {value for c, value in pairs if _has(c, _CONDITIONS) and value not in struck}
    current = [value for _, value in plain if value not in former]
    current = (
        current
        or [value for c, value in shown if value not in former and not _has(c, _OTHER_KINDS - _NET)]
        or [x for _, x in plain]
    )
    reductions = _reductions(pairs, percentages)
    if passed := _passed_over(plain, reductions, current):
        passed.features["passed over"] = 1.0
        current = [value for value in current if value != float(passed.text)]
    reduced = {low for low, _ in reductions}
    bare = {value for c, value in plain if _is_bare(c) and "an unknown caption" not in c.features}
    highest = max(bare or [value for _, value in plain])
    taxed = [value for c, value in pairs if value not in struck and not _WITH_TAX.isdisjoint(c.features)]
    # An amount far below the others is a unit price or an instalment, unless a stated reduction leads to it.
    lowest = min((value for value in current if 5 * value > highest or value in reduced), default=min(current))
    is_signed = any("no sign" not in candidate.features for candidate in candidates)
    unmarked = [(c, value) for c, value in plain if value not in former and _MARKS.isdisjoint(c.features)]
    rivals = {value for _, value in unmarked}
    uncaptioned = {value for c, value in unmarked if c.features.keys().isdisjoint(("an unknown caption", "an emblem"))}
    is_tiered = len(rivals) == 2 and max(former, default=0.0) > max(rivals) and 2 * min(rivals) > max(rivals)
    # Where only a style sheet strikes the old price, nothing but its size tells it from the price.
    is_a_pair = len(rivals) == 2 and rivals == uncaptioned and not former and 4 * min(rivals) > max(rivals)
    open_to_all = {value for c, value in shown if not _is_of_another_kind(c)} - former - conditional
    for candidate, value in pairs:
        is_undercut = value == min(former, default=0.0) and (
            any(value < 3 * low < 3 * value for low in conditional)
            or (value not in struck and any(_has(c, _SAID_NET) and low < value < 1.3 * low for c, low in pairs))
        )
        facts = {
            "the lowest of three tiers": is_tiered and value == min(rivals),
            "the lower of two unmarked amounts": is_a_pair and value == min(rivals),
            "cheaper in cash": _has(candidate, _FOR_CASH) and value == lowest,
            "dearer than in cash": lowest < value < 1.5 * lowest
            and any(_has(c, _FOR_CASH) and low == lowest for c, low in pairs),
            "from, beside a plain price": candidate.features.get("before:from") == 1 and bool(uncaptioned - {value}),
            "captioned, beside a bare price": value in rivals - uncaptioned and bool(uncaptioned),
            "only a conditional price is lower": is_undercut and not open_to_all,
            "lowest": value == lowest,
            "highest": value >= highest and value != lowest,
            "far below": 5 * value <= highest and value not in reduced,
            "said twice": uses[value] > 1,
            "struck elsewhere": value in struck and "struck" not in candidate.features,
            "below a former price": value not in former and value in current and max(former, default=0.0) > value,
            "no sign among signed": is_signed and "no sign" in candidate.features,
            "after the stated reduction": value in reduced and value in current,
            "before the stated reduction": any(value == high and low in current for low, high in reductions),
            "a difference": value not in reduced and any(v > value and round(v + value, 3) in uses for v in uses),
            "another less its tax": value not in reduced and any(_adds_tax(value, gross, _TAXES) for gross in taxed),
            "another plus tax": any(_adds_tax(net, value, _USUAL_TAXES) for net in uses) and value not in former,
        }
        candidate.features.update(holding(facts))


def _passed_over(plain: Pairs, reductions: list[tuple[float, float]], current: list[float]) -> Candidate | None:
    """In "$120 $90 Sale: $108, 10% off", the stated reduction leads past the bare amount in the middle."""
    for (_, high), (middle, value), (last, low) in zip(plain, plain[1:], plain[2:], strict=False):
        is_captioned = last.amount and last.amount.before.rstrip().endswith(":") and not _has(last, _FOR_CASH)
        if _is_bare(middle) and is_captioned and (low, high) in reductions and low in current and low != value < high:
            return middle
    return None


def _is_bare(candidate: Candidate) -> bool:
    return candidate.amount is not None and not (candidate.amount.before or candidate.amount.after)


def _mark_currencies(pairs: Pairs, uses: Counter[str | None]) -> None:
    """A shop names its own currency first, and about as often as any other."""
    signed = [(c, c.amount.sign) for c, _ in pairs if c.amount and c.amount.sign and "hidden" not in c.features]
    most = max((uses[sign] for _, sign in signed), default=0)
    plain = (sign for c, sign in signed if _ASIDES.isdisjoint(c.features) or not _MARKS.isdisjoint(c.features))
    own = next((sign for sign in plain if 12 * uses[sign] > most), None)
    for candidate, sign in signed:
        if own and sign != own and set(SIGNS[sign]).isdisjoint(SIGNS[own]):
            candidate.features["in a second currency"] = 1.0


def _mark_kinds(pairs: Pairs, text: str, percentages: list[int]) -> None:
    """Kinds of amount that only the others reveal."""
    tiers = [pair for pair in pairs if "for many" in pair[0].features]
    if len(tiers) > 1 and not any("for one" in candidate.features for candidate, _ in pairs):
        dearest = max(value for _, value in tiers)
        # An amount with no quantity, a little above the tiers, is the price of one.
        if not any(dearest < value < 1.3 * dearest and not is_explained(c) for c, value in pairs):
            for smallest in (c.features for c, value in tiers if value == dearest):
                smallest["for one"] = smallest.pop("for many")
    quantities = {float(each.replace(",", ".")) for each in _QUANTITY.findall(text)[:12]} - {0, 1, 10, 100, 1000}
    # The 120 of "Gift Box $120" is money, not a number of pieces.
    quantities -= {value for candidate, value in pairs if "in the title" in candidate.features}
    current = {value for c, value in pairs if not _is_of_another_kind(c) and "button" not in c.features}
    current -= {value for c, value in pairs if not _FORMER.isdisjoint(c.features)}
    for (first, low), (second, high) in pairwise(pairs):
        # "De ... até ...": the word for "from" is also the one for "was".
        if (
            low < high
            and second.features.get("before:up_to") == 1
            and "before:saving" not in second.features
            and first.features.pop("before:old", 0)
        ):
            first.features["low end"] = second.features["high end"] = 1.0
    for (first, high), (second, low) in pairwise(pair for pair in pairs if "no sign" not in pair[0].features):
        # "With the club card: $20 $18": no former price has a condition, so the words are about the reduced one.
        terms = [name for name in ("before:member", "before:coupon") if name in first.features]
        if terms and low < high and _has(first, _FORMER) and not any(high / 2 < x < low for _, x in pairs):
            second.features[terms[0]] = first.features.pop(terms[0])
    high_ends = {value for candidate, value in pairs if "high end" in candidate.features}
    for candidate, value in pairs:
        if value in high_ends and "screen reader" in candidate.features:
            candidate.features["high end"] = 1.0
        # In "20% off: $80" the amount is what is left to pay, if the offer shows the $100.
        left = (other * (100 - each) / 100 for _, other in pairs for each in percentages if each != 50)
        if "before:saving" in candidate.features and any(abs(each - value) < 0.011 for each in left):
            del candidate.features["before:saving"]
        counts = (other * per / value for other in current if other != value for per in (1, 100, 1000))
        fits = (abs(count - each) * value < 0.0051 * each for count in counts for each in quantities)
        if quantities and _MARKS.isdisjoint(candidate.features) and any(fits):
            candidate.features["a share of another"] = 1.0


def _adds_tax(net: float, gross: float, percents: Sequence[float]) -> bool:
    rounding = 1.0 if gross.is_integer() and gross > 200 and percents is _TAXES else 0.011
    return net < gross < 1.3 * net and any(abs(net * (1 + percent / 100) - gross) <= rounding for percent in percents)


def _reductions(pairs: Pairs, percentages: list[int]) -> list[tuple[float, float]]:
    """Pairs of amounts, the lower first, that differ by a saving or a percentage that the offer states."""
    savings = {x for c, x in pairs if _SAVING & c.features.keys() and not (c.amount and c.amount.before[-1:] == "+")}
    values = {x for c, x in pairs if c.features.keys().isdisjoint(("before:saving", "negative", "in the title"))}
    return [
        (low, high)
        for low in (values if savings or percentages else ())
        for high in values
        if low < high
        and (
            any(abs(high - low - saving) < 0.011 for saving in savings if saving != low or 2 * low == high)
            or any(abs(100 - 100 * low / high - percentage) < 1 for percentage in percentages)
        )
    ]


def relate_to_price(candidates: Sequence[Candidate], price: Candidate) -> None:
    not_above, above, far_above, marked, apart, for_cash, next_higher, multiple = AGAINST_THE_PRICE
    is_marked = not price.features.keys().isdisjoint(("class:now", "outer class:now", "before:now"))
    places = [each.start for each in candidates if each is price or (each.text == price.text and _is_bare(each))]
    passed = {float(each.text) for each in candidates if "passed over" in each.features}
    step = min({value for each in candidates if (value := float(each.text)) > float(price.text)} - passed, default=0.0)
    for candidate in candidates:
        ratio = float(candidate.text) / (float(price.text) or 1e-9)
        facts = {
            not_above if ratio <= 1 else above if ratio < 6 else far_above: True,
            marked: ratio > 1 and is_marked,
            apart: bool(candidate.amount) and all(abs(candidate.start - place) > _BESIDE for place in places),
            next_higher: float(candidate.text) == step,
            multiple: 2.5 < ratio < 100 and abs(ratio - round(ratio)) < 0.001,
            for_cash: "cheaper in cash" in price.features,
        }
        candidate.features.update(holding(facts))
