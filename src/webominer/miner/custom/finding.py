"""The tuples of each user's type: the groups of records that its automaton accepts."""

from typing import NamedTuple

from webominer.automata import Path, PatternTable
from webominer.miner.custom.candidates import Candidate, Recogniser
from webominer.miner.custom.groups import Record, find_groups
from webominer.miner.custom.roles import Column, Role, columns, roles_of
from webominer.miner.regions.survey import Accepted, Survey
from webominer.miner.regions.tuples import CustomTuple, Value
from webominer.miner.seeds import SEED_TYPES
from webominer.page.tree import Coverage


class Reading(NamedTuple):
    start: int
    end: int
    path: Path
    candidates: list[Candidate]


def find_custom(survey: Survey) -> list[CustomTuple]:
    """A user asks for these by name, so they may share their blocks with products and with one another."""
    tables = [table for name, table in survey.tables.items() if name not in SEED_TYPES]
    groups = list(find_groups(survey.content)) if tables else []
    tuples = []
    for table in tables:
        roles, schema = roles_of(table), columns(table)
        for start, end, path, candidates in _readings(survey, table, groups):
            survey.claimed.add(start, end)
            placed = path._replace(indexes=tuple(candidates[number].at for number in path.indexes))
            survey.accepted.append(Accepted(table.name, start, end, placed))
            fields = {column.role: _field(column, roles[column.role], path, candidates) for column in schema}
            tuples.append(CustomTuple(type=table.name, fields=fields))
    return tuples


def _readings(survey: Survey, table: PatternTable, groups: list[list[Record]]) -> list[Reading]:
    """Of groups that overlap, that with most records: a section of ten records is accepted too, but as one."""
    recogniser, minimum = Recogniser(survey.content, roles_of(table)), survey.minimums[table.name]
    accepted = []
    for group in groups:
        if len(group) >= minimum:
            readings = [reading for record in group if (reading := _read(table, recogniser, record))]
            if len(readings) >= max(minimum, len(group) / 2):
                accepted.append(readings)
    accepted.sort(key=lambda readings: (-len(readings), -sum(reading.path.score for reading in readings)))
    taken, kept = Coverage(survey.content), []
    for readings in accepted:
        free = [reading for reading in readings if taken.is_free(reading.start, reading.end)]
        if len(free) >= minimum:
            kept += free
            for reading in free:
                taken.add(reading.start, reading.end)
    return sorted(kept, key=lambda reading: reading.start)


def _read(table: PatternTable, recogniser: Recogniser, record: Record) -> Reading | None:
    candidates = recogniser.candidates(record)
    path = table.decoder.decode([(number, candidate.scores) for number, candidate in enumerate(candidates)])
    return Reading(record[0].start, record[-1].end, path, candidates) if path and path.score > 0 else None


def _field(column: Column, role: Role, path: Path, candidates: list[Candidate]) -> Value | list[Value] | None:
    values = [candidates[number].values[role.name] for number in path.fields.get(role.name, ())]
    if role.split and column.type == "text":
        pieces = (piece.strip() for value in values for piece in role.split.split(str(value)) if piece)
        values = [piece for piece in pieces if piece]
    return values if column.repeatable else values[0] if values else None
