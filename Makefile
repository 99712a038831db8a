PYTHON ?= python3
BIN := .venv/bin
BENCH := ../shared/bench
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint gates

demo: .venv/.product
	$(BIN)/webominer demo

test: .venv/.development
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Accuracy on the labelled pages and catalogues in ../shared.
gates: .venv/.development
	$(BIN)/python $(BENCH)/score.py --need list.f1=0.96 list.clean_negatives=0.95 list.next=0.92 list.currency=0.98 \
		list.url=0.98 list.image=0.95 list.old_price=0.92 list.rating=0.85 list.reviews=0.85 list.out_of_stock=0.80 \
		list.brand=0.75 detail.price=0.94 detail.sku=0.85 detail.availability=0.96
	$(BIN)/python $(BENCH)/score.py --pages ../shared/cases --need list.f1=1 list.next=1 list.currency=1 list.url=1 \
		list.old_price=1 list.unit_price=1 list.price_is_from=1
	PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python $(BENCH)/score_matching.py abt-buy=0.94 amazon-google=0.77 walmart-amazon=0.86

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.development: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[all,dev]'
	touch $@ .venv/.product
