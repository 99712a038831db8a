"""Auditing templates: choosing cards, fetching their product pages, and acting on the verdict."""

import asyncio
from collections import defaultdict
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from typing import Any

from sqlalchemy import Connection, insert, select

from webominer.crawl.auditing.templates import Template
from webominer.crawl.auditing.verdict import Card, Check, Verdict, check, judge
from webominer.crawl.page_reading import Reading
from webominer.crawl.visitor import Visitor
from webominer.errors import WebominerError
from webominer.fetch.responses import FetchError
from webominer.ingest.extraction import Extractor
from webominer.ingest.rereading import reread
from webominer.miner.corrections import read_corrections
from webominer.warehouse.database import Database
from webominer.warehouse.history.decisions import mark_template
from webominer.warehouse.records import PageRecord
from webominer.warehouse.schema.core import offer
from webominer.warehouse.schema.crawl import audit
from webominer.warehouse.stored_pages import kept_snapshot

PAGES_PER_CRAWL = 12
_SAMPLE = 3
_LARGEST_SAMPLE = 6
"""Taken when a page disagrees or says nothing."""
_FRESH = timedelta(hours=12)

_NOTES = {
    Verdict.VERIFIED: None,
    Verdict.CORRECTED: "the product pages showed that another amount on the cards is the price; that one is read now",
    Verdict.FAILED: "the product pages contradict the cards, so their prices do not compete",
    Verdict.OVERRULED: "the product pages contradict the cards, but your correction of the price holds",
    Verdict.UNVERIFIED: "too few product pages gave a clear answer",
}


class Auditor:
    def __init__(
        self,
        database: Database,
        company_id: int,
        visitor: Visitor,
        stored_page: Callable[[str], int | FetchError | None] = lambda url: None,
    ) -> None:
        """`stored_page` gives what a crawl has just had from an address, which is then not fetched again."""
        self.fetched = 0
        self._database, self._company_id = database, company_id
        self._visitor, self._stored_page = visitor, stored_page

    async def audit(self, template: Template, most_pages: float, fetches_lists: bool = False) -> dict[str, Any] | None:
        """The stored row of the log. None if the pages ran out, out of `most_pages` for all templates together."""
        cards, is_fresh = await self._cards(template, fetches_lists)
        waiting = _by_kind(cards, template.doubtful_urls)
        checks: list[Check] = []
        while waiting and len(checks) < _LARGEST_SAMPLE and not _is_settled(checks):
            if self.fetched >= most_pages:
                return None
            checks.append(await self._check(waiting[0].pop(0)))
            # Go round the kinds of card, but stay with one that disagrees.
            if checks[-1].agrees or checks[-1].problem or not waiting[0]:
                waiting = [kind for kind in (*waiting[1:], waiting[0]) if kind]
        verdict, slot = judge(checks, len(cards))
        if verdict == Verdict.FAILED and not is_fresh:  # the prices may simply have changed since
            verdict = Verdict.UNVERIFIED
        by_user = read_corrections(self._visitor.settings.corrections or "")
        if verdict in (Verdict.CORRECTED, Verdict.FAILED) and "price" in by_user.selectors | by_user.examples:
            verdict, slot = Verdict.OVERRULED, None
        return await asyncio.to_thread(self._act, template, checks, verdict, slot)

    async def _cards(self, template: Template, fetches_lists: bool) -> tuple[list[Card], bool]:
        cards: dict[str, Card] = {}
        is_fresh = True
        for page_id, url in template.pages:
            live = await self._visitor.read(url) if fetches_lists else None
            record = live.record if isinstance(live, Reading) else None
            if record is None or not any(how.template == template.key for how in record.provenances):
                record = await asyncio.to_thread(self._kept, page_id)
            for card in map(Card, record.products, record.provenances) if record else ():
                link = card.product.url
                if card.how.template == template.key and card.product.price and link and self._visitor.may_read(link):
                    cards.setdefault(link, card)
            is_fresh &= record is None or datetime.now(UTC) - record.at < _FRESH
        return list(cards.values()), is_fresh

    async def _check(self, card: Card) -> Check:
        url = card.product.url or ""
        answer: int | Reading | FetchError | None = self._stored_page(url)
        if answer is None:
            self.fetched += 1
            answer = await self._visitor.read(url)
        if isinstance(answer, FetchError):
            return Check(card, None, answer.reason)
        record = answer.record if isinstance(answer, Reading) else await asyncio.to_thread(self._kept, answer)
        if record is None or record.kind != "detail" or not record.products:
            return check(card, None)
        return check(card, Card(record.products[0], record.provenances[0]))

    def _kept(self, page_id: int) -> PageRecord | None:
        try:
            with self._database.read() as connection:
                snapshot = kept_snapshot(connection, page_id)
        except WebominerError:
            return None
        shop = self._visitor.shop
        record = Extractor({shop: self._visitor.settings}, shop)(snapshot)
        return record if isinstance(record, PageRecord) else None

    def _act(self, template: Template, checks: list[Check], verdict: Verdict, slot: str | None) -> dict[str, Any]:
        corrected, now = 0, datetime.now(UTC)
        if verdict == Verdict.CORRECTED and slot:
            with self._database.read() as connection:
                before = self._prices(connection)
            reread(self._database, self._company_id, (template.key, "price", slot), self._visitor.extractors.count)
        with self._database.write() as connection:
            if verdict != Verdict.UNVERIFIED:
                mark = (Verdict.VERIFIED if verdict == Verdict.CORRECTED else verdict).value
                mark_template(connection, self._company_id, template.key, mark, now, slot)
            if verdict == Verdict.CORRECTED:
                corrected = len(self._prices(connection) - before)
            row = {
                "company_id": self._company_id,
                "template": template.key,
                "at": now,
                "verdict": verdict.value,
                "cards": template.cards,
                "checked": sum(one.problem is None for one in checks),
                "agreed": sum(one.agrees for one in checks),
                "corrected": corrected,
                "slot": slot,
                "note": _note(verdict, checks),
                "url": template.pages[0][1],
                "checks": list(map(_logged, checks)),
            }
            return row | {"id": connection.scalar(insert(audit).values(row).returning(audit.c.id))}

    def _prices(self, connection: Connection) -> set[Any]:
        return set(connection.execute(select(offer.c.id, offer.c.price).where(offer.c.company_id == self._company_id)))


def _note(verdict: Verdict, checks: list[Check]) -> str | None:
    problems = [one.problem for one in checks if one.problem] if checks else ["no card's page may be fetched"]
    return f"{_NOTES[verdict]} ({problems[0]})" if verdict == Verdict.UNVERIFIED and problems else _NOTES[verdict]


def _is_settled(checks: list[Check]) -> bool:
    """A sample that agrees throughout, or says nothing throughout, is not enlarged."""
    answers = [one.agrees for one in checks if one.problem is None]
    return all(answers) and (len(answers) >= _SAMPLE or (not answers and len(checks) >= _SAMPLE))


def _by_kind(cards: list[Card], doubtful_urls: frozenset[str]) -> list[list[Card]]:
    """Cards with the same slots are of one kind. Those with the most room for a wrong choice come first."""
    kinds = defaultdict(list)
    for card in sorted(
        cards, key=lambda card: (card.product.url not in doubtful_urls, -len(card.how.amounts), card.product.confidence)
    ):
        kinds[card.how.price_slot, frozenset(card.how.amounts)].append(card)
    return list(kinds.values())


def _logged(one: Check) -> dict[str, Any]:
    product = one.card.product
    prices = {"card_price": str(product.price), "page_price": one.page_price and str(one.page_price)}
    return {"title": product.title, "url": product.url, **prices, "agrees": one.agrees, "problem": one.problem}
