"""What mining finds in the warehouse: rules, price leaders and schema trees."""

from functools import partial
from typing import Literal

from pydantic import Field

from webominer import oem
from webominer.api.warehouse import Warehouse
from webominer.patterns import draw_schemas, frequent_schemas
from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Shape
from webominer.web.site import Site

MOST_RULES = 100
MOST_SCHEMAS = 6
FEW_OFFERS = 500

routes = Routes("Patterns")


class PatternsQuery(Input):
    kind: Literal["rules", "leaders", "schemas"] = "rules"
    min_support: str | None = Field(None, description="A count such as 20, or a share such as 2%.")
    category: str | None = Field(None, description="For rules and leaders.")
    min_confidence: float = Field(0.6, ge=0, le=1, description="For rules.")
    within_days: int = Field(31, ge=1, le=3650, description="For leaders: how soon a cut must follow.")
    values: bool = Field(False, description="For schemas: mine values as well as labels.")
    collection: str | None = Field(
        None, description="For schemas: one stored by `oem extract`, in place of the offers."
    )


class Rule(Shape):
    antecedent: list[str]
    consequent: list[str]
    support: int
    confidence: float
    lift: float


class Leader(Shape):
    leader: str
    follower: str
    support: int = Field(description="How many of the leader's cuts were followed.")
    cuts: int
    confidence: float
    median_days: float
    products: int


class Schema(Shape):
    k: int
    support: int
    text: str
    svg: str


class Mined(Shape):
    min_support: str
    patterns: list[Rule | Leader | Schema]
    transactions: int | None
    notes: list[str]


@routes.view("/patterns", "patterns.html", Mined)
def patterns(site: Site, query: PatternsQuery) -> Answer:
    """Association rules, who follows whose price cuts, or frequent schemas."""
    support = query.min_support or _usual_support(site, query.kind)
    mine = {"rules": _rules, "leaders": _leaders, "schemas": _schemas}[query.kind]
    mined = site.slowly(repr(query), partial(mine, site.warehouse, query, support), min_support=support)
    return {"min_support": support, **mined}


def _usual_support(site: Site, kind: str) -> str:
    if kind == "rules":
        # In a small warehouse, 2% is one product in a few shops, and its every trait would be a rule.
        return "8%" if sum(shop["offers"] for shop in site.shops()) < FEW_OFFERS else "1%"
    return "2" if kind == "leaders" else "10%"


def _rules(warehouse: Warehouse, query: PatternsQuery, support: str) -> Answer:
    rules = warehouse.mine_rules(support, min_confidence=query.min_confidence, category=query.category, top=MOST_RULES)
    found = [rule._asdict() for rule in rules]
    return {"patterns": found, "transactions": rules.transactions, "notes": rules.notes, **_categories(warehouse)}


def _leaders(warehouse: Warehouse, query: PatternsQuery, support: str) -> Answer:
    found = warehouse.price_leaders(support, within_days=query.within_days, category=query.category)
    return {"patterns": found[:MOST_RULES], "transactions": None, "notes": [], **_categories(warehouse)}


def _schemas(warehouse: Warehouse, query: PatternsQuery, support: str) -> Answer:
    if query.collection:
        transactions = oem.load(warehouse, query.collection).transactions()
        schemas = frequent_schemas(transactions, support, values=query.values, closed=True, top=MOST_SCHEMAS)
    else:
        schemas = warehouse.mine_schemas(support, values=query.values, closed=True, top=MOST_SCHEMAS)
    found = [{"k": each.k, "support": each.support, "text": str(each), "svg": draw_schemas([each])} for each in schemas]
    collections = [row["name"] for row in oem.collections(warehouse)]
    return {"patterns": found, "transactions": schemas.transactions, "notes": schemas.notes, "collections": collections}


def _categories(warehouse: Warehouse) -> Answer:
    return {"categories": [row["path"] for row in warehouse.categories()]}
