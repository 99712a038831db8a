"""The refresh schedule and the exchange rates."""

from datetime import date

from pydantic import Field

from webominer.output.text import counted
from webominer.web.routing import Answer, Input, Routes
from webominer.web.shapes import Amount, Done, Shape
from webominer.web.site import Site

_RATES = "/settings#rates"

routes = Routes("Settings")


class Rate(Shape):
    base: str
    quote: str
    rate: Amount = Field(description="What one `base` buys of `quote`.")
    day: date | None = Field(description="From which it holds; null for always.")
    source: str | None = None


class Settings(Shape):
    every: str | None = Field(description="How often this server refreshes the shops.")
    main_currency: str | None
    rates: list[Rate] = Field(description="Today's, from the main currency to the others that the offers have.")
    without_rate: list[str]
    own_rates: list[Rate]
    warnings: list[str]


@routes.view("/settings", "settings.html", Settings)
def settings(site: Site, query: Input) -> Answer:
    """The refresh schedule, and the exchange rates in use."""
    warehouse = site.warehouse
    main, others = next(iter(site.currencies()), None), site.currencies()[1:]
    rates = warehouse.rates(base=main or "EUR")
    return {
        "every": site.schedule.every,
        "main_currency": main,
        "rates": [row for row in rates if row["quote"] in others],
        "without_rate": sorted(set(others) - {row["quote"] for row in rates}),
        "own_rates": list(warehouse.own_rates()),
        "warnings": rates.warnings if others else [],
    }


class NewSchedule(Input):
    every: str | None = Field(None, description="Such as 6h or 1d. Without it, the schedule ends.")


@routes.action("/settings/schedule", Done, "/settings")
def set_schedule(site: Site, given: NewSchedule) -> Answer:
    """Refresh the crawled shops this often, whenever the server runs."""
    site.schedule.save(given.every)
    return {"notice": f"The shops are refreshed every {given.every}." if given.every else "Nothing is scheduled now."}


class Pair(Input):
    base: str
    quote: str
    on: str | None = Field(None, description="The day from which the rate holds. By default, always.")


class NewRate(Pair):
    rate: str = Field(description="What one `base` buys of `quote`.")


@routes.action("/settings/rate", Done, _RATES)
def set_rate(site: Site, given: NewRate) -> Answer:
    """Set an exchange rate of your own. It beats the ECB's."""
    site.warehouse.set_rate(given.base, given.quote, given.rate, given.on)
    return {"notice": "The rate is set."}


@routes.action("/settings/forget-rate", Done, _RATES)
def forget_rate(site: Site, given: Pair) -> Answer:
    """Drop a rate of your own."""
    site.warehouse.set_rate(given.base, given.quote, None, given.on)
    return {}


@routes.action("/settings/update-rates", Done, _RATES)
def update_rates(site: Site, given: Input) -> Answer:
    """Fetch the European Central Bank's latest rates."""
    return {"notice": f"The ECB's rates of {counted(site.warehouse.update_rates(), 'day')} were read."}
