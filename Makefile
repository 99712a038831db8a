PYTHON ?= python3
BIN := .venv/bin
SCORE := PATH="$(CURDIR)/$(BIN):$$PATH" $(BIN)/python ../shared/bench
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable

.PHONY: demo test lint gates

demo: .venv/.product
	$(BIN)/webominer demo

# Many tests start processes, and each would compile the package again if no bytecode were kept.
test: export PYTHONDONTWRITEBYTECODE =
test: .venv/.development
	$(BIN)/pytest -q -n auto --dist loadfile

lint: .venv/.development
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

# Accuracy on the labelled pages and catalogues in ../shared. Each floor is just under the measured figure.
gates: gate-matching gate-history gate-platforms gate-open-pages gate-sealed-pages gate-files gate-cases

gate-open-pages: .venv/.development
	$(SCORE)/score.py --need list.f1=0.99 list.perfect_pages=0.95 list.clean_negatives=0.95 list.sure_right=0.995 \
		list.next=0.98 list.currency=0.99 list.url=0.99 list.image=0.98 list.old_price=0.98 list.rating=0.98 \
		list.reviews=0.98 list.out_of_stock=0.95 list.brand=0.94 detail.price=0.97 detail.sku=0.96 \
		detail.availability=0.975 detail.title=0.98 detail.old_price=0.96

gate-sealed-pages: .venv/.development
	$(SCORE)/score.py --pages ../shared/pages/sealed --need list.f1=0.94 list.perfect_pages=0.86 list.sure_share=0.8 \
		list.sure_right=0.975 list.clean_negatives=0.95 list.next=0.95 list.currency=0.975 list.url=0.98 list.image=0.96 \
		list.old_price=0.95 detail.price=0.98 detail.title=0.97 detail.sku=0.94 detail.out_of_stock=0.88 \
		detail.gtin=0.88 detail.old_price=0.9 detail.sure_share=0.8 detail.sure_right=0.98

gate-cases: .venv/.development
	$(SCORE)/score.py --pages ../shared/cases --need list.f1=1 list.next=1 list.currency=1 list.url=1 \
		list.old_price=1 list.unit_price=1 list.price_is_from=1 detail.price=1 detail.sku=1 detail.title=1 \
		detail.availability=1

gate-files: .venv/.development
	$(SCORE)/score_files.py

# A quick part of the invented shops.
gate-history: .venv/.development
	for shop in control vat-switch card-price-for-members category-renamed; do \
		$(SCORE)/score_history.py --only $$shop || exit 1; done

gate-platforms: .venv/.development
	$(SCORE)/score_platforms.py --only opencart --most 1

gate-matching: .venv/.development
	$(SCORE)/score_matching.py abt-buy=0.93 amazon-google=0.76 walmart-amazon=0.86
	$(SCORE)/score_shops.py --need f1=0.8 precision=0.9

$(BIN)/python:
	$(PYTHON) -m venv .venv

.venv/.product: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) .
	touch $@

.venv/.development: pyproject.toml constraints.txt | $(BIN)/python
	$(INSTALL) '.[all,dev]'
	touch $@ .venv/.product
