"""A period's report: its tables, and the page, workbook and message that are made from them."""
