import tracemalloc

import pytest

from webominer import oem
from webominer.errors import LimitError, WebominerError
from webominer.oem.matching import Markup, MatchPattern


def rule(*lines):
    return "\n".join(["[", *lines, "]", ""])


@pytest.fixture
def read(tmp_path):
    def extract(specification, html):
        (tmp_path / "page.html").write_bytes(html if isinstance(html, bytes) else html.encode())
        return oem.extract(oem.Specification(specification), tmp_path / "page.html", url="https://a.example")

    return extract


def test_the_spellings_of_fig_3_are_accepted(read):
    numbered = "1 [\n2 Extract <Name>\n3 Add label : Name\n4 Num of values : 1\n5 ]\n…….\n6 [\n"
    numbered += (
        "7 Extract : href=”/more/records+*”\n8 add label : records\n9 number of values : 1\n10 page type : 1\n11 ]"
    )
    done = read(numbered.replace("\n", "\r\n\r\n"), '<Name>Sachin</Name> <A HREF="/more/records+sachin">more</A>')
    assert oem.to_json(done.graph) == {"Name": "Sachin", "records": "https://a.example/more/records+sachin"}


@pytest.mark.parametrize(
    ("fields", "html", "values"),
    [
        ("Extract: <b>*</b>", "<B>\n one  <i>two</i> <i>&amp;</i></B><b></b><b>3<br>4</b>", ["one two &", "3 4"]),
        ("Extract: <th>Age</th><td>*</td>", "<th> Age </th>\n  <td>41</td>", ["41"]),
        ('Extract: title="*"', '<a title="It\'s"><a title=\'a "b"\'>', ["It's", 'a "b"']),
        ("Extract: title='*'", '<a title="x">', ["x"]),
        ('Extract: <a href="*">next', '<a href="1">back</a><a href="2">next</a>', ["2"]),
        ("Extract: <p *>*</p>", '<p class="a">x</p><pre>y</pre></p>', ["x"]),
        ('Extract: <a id="(*)" *>', '<a id="7" class="b">', ["7"]),
        ("Extract: Price: *", "<p>Price: 4 <b>now</b><p>Price: 5", ["4", "5"]),
        ("Extract: * runs", "<p>Total</p><p>120 runs</p><p>4 runs", ["120", "4"]),
        ("Extract: \\* *.", "* note.", ["note"]),
        ("Extract: <b>*</b>", "<!-- <b>old</b> --><b>new</b>", ["new"]),
        ("Extract: <!-- price -->*<!-- end -->", "<!-- price --> 4 <!-- end -->", ["4"]),
        ('Extract: class="price"', '<b class="price" id="p">4</b>', ["4"]),
        ('Extract: data-sku="', '<b data-sku="K1">4</b>', ["K1"]),
        ("Extract: <td rowspan=2>*</td>", '<TD ROWSPAN="2">a</TD><td rowspan=2>b</td>', ["a", "b"]),
        ("Extract: <Genre>", "<Genre><i>a</i><i>b</i></Genre>c", ["a", "b"]),
        ("Extract: <script>*</script>;Type: program", "<script>a<b && c>d</script>", ["a<b && c>d"]),
        ("Select: p;Type: real", "<p>£1,234.50<p>-3<p>3.142<p>A-4<p>none", [1234.5, -3, 3.142, 4, "none"]),
        ("Select: p;Type: real", "<html lang=de><p>1.250 €<p>1,25 €", [1250, 1.25]),
        ("Select: p;Type: integer", "<p>12,273 runs<p>1.5", [12273, "1.5"]),
        (
            "Select: img;Type: image",
            '<base href="/b/"><img src="é 1.png"><img>',
            ["https://a.example/b/%C3%A9%201.png"],
        ),
        (
            "Select: a;Type: url",
            '<a href="http://[">x</a><a href="?a=1&copy=2">',
            ["https://a.example/page.html?a=1&copy=2"],
        ),
        ('Extract: href="*";Type: url', '<a href="/?a&copy=2&amp;b">', ["https://a.example/?a&copy=2&b"]),
        ("Select: p;Attribute: class;Extract: stars-*", '<p class="a stars-4">', ["4"]),
        ("Select: p", "<p>1 &lt; 2 <b title='>'>or</b> 3 &gt; 2<script>x()</script>", ["1 < 2 or 3 > 2"]),
        ("Extract: <b>Größe*</b>", "<meta charset=windows-1252><b>Größe é</b>".encode("cp1252"), ["é"]),
        ("Extract: <b>Größe*</b>", "<b>Größe é</b>".encode("utf-16"), ["é"]),
    ],
)
def test_values(read, fields, html, values):
    graph = read(rule(*fields.split(";"), "Add label: v", "Number of values: all"), html).graph
    assert [found.value for found in graph.select("v")] == values


def test_an_absent_attribute_consumes_nothing_and_a_later_tag_ends_a_list(read):
    rules = [rule(f"Extract: {name}:", f"Label: {name}", "Values: 5") for name in ("Born", "Teams", "Died", "Bats")]
    done = read("".join(rules), "<p>Teams:<i>A</i><i>B</i><p>Bats:<i>left</i>")
    assert oem.to_json(done.graph) == {"Teams": ["A", "B"], "Bats": "left"}
    assert [(row["matched"], row["values"]) for row in done.rules] == [(0, 0), (1, 2), (0, 0), (1, 1)]


def test_the_report_explains_a_rule_out_of_order_and_a_value_of_the_wrong_type(read):
    done = read(
        rule("Extract: <i>", "Label: i", "Type: integer") + rule("Extract: <b>", "Label: b"), "<b>1</b><i>x</i>"
    )
    assert "no integer" in done.rules[0]["note"]
    assert "move it up" in done.rules[1]["note"]


ROWS = "<table><tr><td class=a>1<td class=b>2</tr><tr><td class=a>3</tr><tr><td class=a>5<td class=b>6</tr></table>"


@pytest.mark.parametrize("group", ["Select: tr", "Extract: <tr>*</tr>", "Extract: <tr>", ""])
@pytest.mark.parametrize("inner", ["Select: td.{}", 'Extract: <td class="{}">'])
def test_a_group_keeps_its_values_together(read, group, inner):
    if not group and inner.startswith("Select"):
        group = "Select: tbody > *"
    text = rule(group, "Label: row", "Values: all", *(rule(inner.format(name), f"Label: {name}") for name in "ab"))
    assert oem.to_json(read(text, ROWS).graph) == {"row": [{"a": "1", "b": "2"}, {"a": "3"}, {"a": "5", "b": "6"}]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("# nothing", "line 1: there is no rule"),
        ("\n[\nExtract: a", "line 2: this \\[ is never closed"),
        ("]", "line 1: this ] closes nothing"),
        ("Extract: a", "line 1: `extract` belongs inside"),
        (rule("Extrct: a"), "line 2: cannot read 'Extrct'; did you mean `extract`"),
        (rule("Extract: a"), "line 1: this rule needs `add label`"),
        (rule("Label: a"), "line 1: this rule needs `extract` or `select`"),
        (rule("Extract:"), "line 2: `extract` has no value"),
        (rule("Extract: *"), "line 2: a pattern needs some text"),
        (rule("Extract: a**b"), "line 2: two stars in a row"),
        (rule("Extract: a(*)b(*)c"), "line 2: only one"),
        (rule("Label: a", "Select: p >"), "line 3: .*selector"),
        (rule("Extract: a", "Extract: b"), "line 3: `extract` is given twice"),
        (rule("Extract: a", "Values: 0"), "line 3: the number of values"),
        (rule("Extract: a", "Type: date"), "line 3: the type is one of"),
        ("Page type: a\n" + rule("Select: a", "Page type: b"), "line 2: there is no heading `Page type: b`"),
        ("Page type: a\nPage type: A", "line 2: page type A already"),
    ],
)
def test_an_error_gives_the_line_and_the_cause(text, message):
    with pytest.raises(WebominerError, match=message):
        oem.Specification(text)


@pytest.mark.parametrize(
    "text", ["[\n" * 40, "[" * 100_000, rule("Extract: " + "a" * 2000), "#" * 2_000_000], ids=range(4)
)
def test_limits(text):
    with pytest.raises(LimitError):
        oem.Specification(text)


class CountingText(str):
    scanned = 0

    def find(self, part, start, end):
        found = super().find(part, start, end)
        self.scanned += (end if found < 0 else found + len(part)) - start
        return found


@pytest.mark.parametrize(
    ("pattern", "unit", "tail"),
    [
        ("a*a*a*a*a*a*b", "a", ""),
        ('<a href="*">x', '<a href="1">', '">x'),
        ('<a *b*c="*"d', '<a bc="', '"d'),
        ("<p *>*z", "<p ", ""),
        ("a*", "a", ""),
    ],
)
def test_matching_reads_the_page_a_bounded_number_of_times(pattern, unit, tail):
    markup = Markup(unit * 3000 + tail)
    markup.folded = CountingText(markup.folded)
    list(MatchPattern(pattern).find_all(markup, 0, len(markup.folded)))
    assert 0 < markup.folded.scanned <= 2 * (pattern.count("*") + 1) * len(markup.folded)


def test_a_rule_may_close_on_its_last_line():
    rules = oem.Specification("[ Select: a[rel]\nAdd label: Link\nNum of values: 2 ]\n[Extract: <b>\nLabel: B]")
    assert [(r.selector, r.label, r.count) for _, _, r in rules._walk()] == [("a[rel]", "Link", 2), (None, "B", 1)]


def test_a_page_of_many_words_is_read_in_little_memory():
    source = "<p>" + "ab \n" * 300_000 + "</p>"
    tracemalloc.start()
    try:
        markup = Markup(source)
        assert tracemalloc.get_traced_memory()[1] < 6 * len(source)
    finally:
        tracemalloc.stop()
    assert markup.text((0, len(markup.folded))) == " ".join(["ab"] * 300_000)
