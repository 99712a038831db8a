"""How an observation was read. History compares only what was read alike."""

from datetime import datetime
from functools import lru_cache
from typing import Any, NamedTuple

from sqlalchemy import Connection, select

from webominer.tuples import Provenance
from webominer.warehouse import rows
from webominer.warehouse.keys import key
from webominer.warehouse.schema.history import reading_method, template_audit


class Method(NamedTuple):
    key: int
    version: int
    """Of the extractor; 0 for a price that a catalogue states."""
    rules: str = ""
    """The user's corrections and the audit's pinned slot, if any applied."""
    source: str = ""
    template: str = ""
    price_slot: str | None = None
    amounts: int = 0
    """How many amounts the card showed."""
    is_net: bool = False
    stock_slot: str | None = None
    text_slots: str = ""
    """The card's slots that held text, a line each."""
    failed_since: datetime | None = None
    """When its template failed an audit."""
    is_verified: bool = False

    @property
    def reader(self) -> str:
        """Changes when we read an unchanged page differently."""
        return f"{self.version}|{self.rules}"

    @property
    def place(self) -> tuple[str, str, str | None]:
        return self.source, self.template, self.price_slot


STATED = Method(0, 0, source="catalogue")
"""For the catalogues that were stored with no method of their own."""
UNRECORDED = Method(1, 1)
"""The first release did not record how it read."""

_STORED = Method._fields[:-2]


def method_of(how: Provenance, corrections: str) -> Method:
    place = (how.source, how.template, how.price_slot, len(how.amounts), how.is_net)
    stock = (how.stock_slot, "\n".join(sorted(how.text_slots)))
    return _method(how.version, f"{corrections} {how.rule}".strip(), *place, *stock)


@lru_cache(maxsize=1024)
def _method(*fields: Any) -> Method:
    return Method(key(repr(fields)), *fields)


def store_methods(connection: Connection, company_id: int, methods: set[Method]) -> None:
    new = [dict(zip(_STORED, one, strict=False), company_id=company_id) for one in methods]
    rows.insert_new(connection, reading_method, new)


class Methods(dict[int | None, Method]):
    """A shop's methods by key, fetched as they are asked for."""

    def __init__(self, connection: Connection, company_id: int) -> None:
        super().__init__({None: UNRECORDED, UNRECORDED.key: UNRECORDED, STATED.key: STATED})
        of, audit = reading_method.c, template_audit.c
        audited = (audit.company_id == of.company_id) & (audit.template == of.template)
        query = select(*of[*_STORED], *audit["verdict", "since", "price_slot"])
        query = query.outerjoin_from(reading_method, template_audit, audited)
        self._query = query.where(of.company_id == company_id)
        self._connection = connection

    def __missing__(self, method_key: int) -> Method:
        query = self._query.where(reading_method.c.key == method_key)
        *fields, verdict, since, slot = self._connection.execute(query).one()
        method = Method._make((*fields, since if verdict == "failed" else None, False))
        is_verified = verdict == "verified" and slot in (None, method.price_slot)
        return self.setdefault(method_key, method._replace(is_verified=is_verified))
