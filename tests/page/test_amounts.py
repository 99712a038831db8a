import json
import random
from decimal import Decimal

import pytest
from babel.numbers import format_currency
from hypothesis import given, settings
from hypothesis import strategies as st

from webominer.page.amounts import find_amounts, parse_amount
from webominer.page.content import read_content


def values(html):
    return [str(amount.value) for amount in find_amounts(read_content(f"<div>{html}</div>"))]


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("$1,299.99", "1299.99"),
        ("1.299,99 €", "1299.99"),
        ("1\u202f299,99\u00a0€", "1299.99"),
        ("CHF 1'299.90", "1299.90"),
        ("CHF 89.–", "89"),
        ("1.299,- €", "1299"),
        ("€ 1.299", "1299"),
        ("₹1,29,999", "129999"),
        ("Rs. 1,299", "1299"),
        ("Rp1.299.000", "1299000"),
        ("1.299.000₫", "1299000"),
        ("12,800円", "12800"),
        ("￥１２，８００", "12800"),
        ("1.2万円", "12000"),
        ("₹ 5.5 Lakh", "550000"),
        ("KWD 1.250", "1.250"),
        ("3 749,000 DT", "3749.000"),
        ("$0.125", "0.125"),
        ("$.99", "0.99"),
        ("99¢", "0.99"),
        ("<p>85p</p><p>£</p>", "0.85"),
        ("1080p", None),
        ("١٢٩٫٥٠ ر.س", "129.50"),
        ("۱۲۹,۰۰۰ تومان", "129000"),
        ("\u200f129.90\u00a0\u200f₪", "129.90"),
        ("19€99", "19.99"),
        ("1 199€<sup>95</sup>", "1199.95"),
        ("$549<sup>00</sup>", "549.00"),
        ("<span>$</span><span>148</span><span>02</span>", "148.02"),
        ("<span>£</span><span>1,269<span>.</span></span><span>98</span>", "1269.98"),
        ("<span>12,</span><span>99</span><span>zł</span>", "12.99"),
        ("<span>12</span><span>,99 €</span>", "12.99"),
        ("<b>1.299<sup>99</sup> Lei</b>", "1299.99"),
        ("<b>12<span> </span>990 ₽</b>", "12990"),
        ("<span>Now</span><span>$</span><span>228</span><span>88</span>", "228.88"),
        ("<p>Por: <i>R$</i><i>2</i><i>.</i><i>575</i><i>,</i><i>95</i></p>", "2575.95"),
        ("<span>1 619</span><div><span>49</span><span>zł / szt.</span></div>", "1619.49"),
        ("<span>13</span><div><span>95</span><span>/st</span></div>", "13.95"),
        ("<span><span>4</span><span>309</span><span>:-</span></span>", "4309"),
        ("<span>362<sup>'99</sup><small>€</small></span>", "362.99"),
        ("dont 8€33 d’éco-part", "8.33"),
        ("<span>69<small>p</small></span><p>£</p>", "0.69"),
        ("<span>R165.00</span>", "165.00"),
        ("<div>Code 148794</div><div class=price>฿60</div>", "60"),
        ("<p>45,000 KM</p><p>$18,995</p>", "18995"),
        ("<p>24,90 KM</p>", "24.90"),
        ("$<!-- -->19<!-- -->.99", "19.99"),
        ('<span class="price">5.974,-</span>', "5974"),
        ('<span class="price">149.<sup>99</sup></span>', "149.99"),
        ("<span>2099 DT</span>", "2099"),
        ("$25.00 CAD", "25.00"),
        ("Phone 15 <span>€799</span>", "799"),
        ("<span>Tablet Pro 11</span><span>€</span><span>799</span>", "799"),
        ("Pack of 2 $5.99", "5.99"),
        ("Model 5 € 12,99", "12.99"),
        ("<div>$148</div><div>25 reviews</div>", "148"),
        ("<p>$148</p><p>25</p>", "148"),
        ("$5 100% cotton", "5"),
        ("Processor R5 5600", None),
        ("15.2 km", None),
        ("a $5 million round", None),
        ("12.05.2026", None),
        ("4K monitor, 5 L kettle", None),
    ],
)
def test_one_amount(html, expected):
    assert values(html) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("html", "expected"),
    [
        ("10 € 12 €", ["10", "12"]),
        ("€ 10 € 12", ["10", "12"]),
        ("<span>2099 DT</span><del>2 149 DT</del>", ["2099", "2149"]),
        ("<span>19 €</span><span>25 €</span>", ["19", "25"]),
        ("<span>$19</span><span>$25</span>", ["19", "25"]),
        ("<p class=price><i>AED</i><b class=now>103</b><span class=oldPrice>129</span></p>", ["103", "129"]),
        ("<p class=price><b>68 <i class=sign></i></b><span>99 <i class=sign></i></span></p>", ["68", "99"]),
        ("<p class=price><i>Cena 13 300 Kč</i><i><i>13</i><i>300</i><i>Kč</i></i></p>", ["13300", "13300"]),
        ("<s>310</s> <span>225</span> <span>EUR</span>", ["310", "225"]),
        ("<p>$1.25</p><p>$2.50</p><p>$3.10</p><p>$1.899</p>", ["1.25", "2.50", "3.10", "1.899"]),
        ("<p>1,25 €</p><p>2,50 €</p><p>3,10 €</p><p>1.899 €</p>", ["1.25", "2.50", "3.10", "1899"]),
    ],
)
def test_neighbouring_amounts(html, expected):
    assert values(html) == expected


@pytest.mark.parametrize(
    ("language", "html", "expected"),
    [
        ("fr", "<span>1</span><span>123</span><span>€99</span>", ["1123.99"]),
        ("fr", "<span>68</span><span>€95</span>", ["68.95"]),
        ("en", "<span>68</span><span>€95</span>", ["95"]),
        ("uk", "<p>12 грудня 2026 р.</p>", []),
        ("ru", "<p>всего 2026 р.</p>", ["2026"]),
    ],
)
def test_amounts_that_depend_on_the_language(language, html, expected):
    found = find_amounts(read_content(f"<html lang={language}><div>{html}</div>"))
    assert [str(amount.value) for amount in found] == expected


@pytest.mark.parametrize("text", ["$10 - $20", "10–20 €", "$10 to $20", "$10-20"])
def test_a_range_marks_its_low_end(text):
    low = find_amounts(read_content(f"<p>{text}</p>"))[0]
    assert (low.value, low.range_end) == (10, -1)


LOCALES = (
    "en_US:USD en_IN:INR de_DE:EUR de_CH:CHF fr_FR:EUR nl_NL:EUR pt_BR:BRL pl_PL:PLN cs_CZ:CZK sv_SE:SEK da_DK:DKK"
)
LOCALES += (
    " ru_RU:RUB uk_UA:UAH tr_TR:TRY ja_JP:JPY ko_KR:KRW zh_CN:CNY he_IL:ILS ar_EG:EGP ar_KW:KWD vi_VN:VND th_TH:THB"
)


@pytest.mark.parametrize("pair", LOCALES.split())
def test_amounts_as_each_locale_writes_them(pair):
    locale, currency = pair.split(":")
    places = {"JPY": 0, "KRW": 0, "VND": 0, "KWD": 3}.get(currency, 2)
    numbers = random.Random(pair)
    for _ in range(25):
        value = Decimal(numbers.randrange(1, 10 ** numbers.randrange(3, 10))).scaleb(-places)
        text = format_currency(value, currency, locale=locale)
        assert [Decimal(found) for found in values(text)] == [value], text


@settings(max_examples=300, derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([*"0159.,' -$€R٫٣²İ", "kr", "<b>", "</b>", "<sup>", "<img>", "万", "000"]), max_size=16)
)
def test_any_text_gives_ordered_finite_amounts(pieces):
    content = read_content(f"<p class=price>{''.join(pieces)}")
    amounts = find_amounts(content)
    assert all(each.value >= 0 and 0 <= each.start < each.end <= len(content.objects) for each in amounts)
    assert [each.start for each in amounts] == sorted(each.start for each in amounts)


def test_a_megabyte_of_digits_is_no_amount():
    assert values("$" + "9" * 1_000_000) == values("$" + "1,111" * 200_000) == []


def test_real_price_strings(shared):
    cases = [json.loads(line) for line in (shared / "data/price_strings.jsonl").read_text("utf-8").splitlines()]
    cases = [case for case in cases if case["text"] and case["amount"]]
    right = sum(parse_amount(case["text"]) == Decimal(case["amount"]) for case in cases)
    assert right / len(cases) >= 0.96


def test_capitals_in_a_name_are_no_sign():
    assert values("<p>Halden DW-5900RS watch</p><p>Halden RS 175 headphones</p><p>583.7 Лей</p>") == ["583.7"]
