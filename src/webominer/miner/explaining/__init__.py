"""Why a page was read as it was: its regions, their blocks, and the evidence for each field."""

from webominer.miner.explaining.explanation import Explanation, explain
from webominer.miner.explaining.outline import outlined_html
from webominer.miner.explaining.report import report_html

__all__ = ["Explanation", "explain", "outlined_html", "report_html"]
