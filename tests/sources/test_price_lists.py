"""Lists from ERP systems and spreadsheets."""

import pytest

from tests.sources.catalogues import read, reading, shown, workbook
from webominer import WebominerError


@pytest.mark.parametrize(
    "headings",
    [
        "Artikelnummer;Bezeichnung;EK;VK netto;VK brutto;UVP",
        "ArtNr;Artikelname;Einkaufspreis;Nettopreis;Bruttopreis;Listenpreis",
        "Art.-Nr.;Bezeichnung;EK-Preis (netto);Preis (netto);Preis (brutto);UVP (brutto)",
        "Artikel;Kurztext;Netto-EK;Netto-VK;Brutto-VK;Empf. VK",
        "Artikel-Nr;Artikeltext;Einstandspreis;Preis ohne MwSt.;Preis inkl. 19% MwSt.;Unverbindliche Preisempfehlung",
        "Nr.;Beschreibung;Letzter EK;VK-Preis;VK-Preis inkl. MwSt;UVP in €",
        "Artikelnummer;Bezeichnung;Ø EK;Netto;Brutto;EVP",
        "Artikelnummer;Bezeichnung;EK brutto;VK2 brutto;VK1 brutto;VK3 brutto",
        "Item No.;Description;Unit Cost;Unit Price Excl. VAT;Unit Price Incl. VAT;RRP",
        "Nr;Name;Einkauf;Verkauf netto;Verkauf;UVP",
        "Item;Description;Cost Price;Ex VAT;Inc VAT;MSRP",
        "Stock Code;Product;Buy Price;Net Price;Gross Price;List Price",
        "SKU;Item Name;Avg. Cost;Trade Price;Selling Price;Recommended Retail Price",
        "Internal Reference;Name;Cost;Price per kg;Sales Price;Suggested Price",
        "productCode;productName;purchasePrice;netPrice;grossPrice;msrp",
        "sku;name;cost_price_eur;price_excl_tax;price_incl_tax;rrp_eur",
        "Item Code;Item Name;Wholesale Price;Margin;Retail Price;Manufacturer's RRP",
        "Référence;Désignation;Prix d'achat HT;Prix de vente HT;Prix de vente TTC;Prix public conseillé",
        "Code article;Libellé;PA HT;PV HT;PV TTC;PVC",
        "Réf.;Désignation;Prix de revient;P.U. HT;P.U. TTC;PPC",
        "Código;Descripción;Precio de compra;Precio sin IVA;PVP;PVP recomendado",
        "Referencia;Nombre;Coste;Precio neto;Precio con IVA;PVPR",
        "Codice articolo;Descrizione;Prezzo di acquisto;Prezzo IVA esclusa;Prezzo IVA inclusa;Prezzo consigliato",
        "Cod. Art.;Descrizione;Costo;Imponibile;Prezzo ivato;Listino",
        "Código;Descrição;Preço de custo;Preço s/ IVA;Preço c/ IVA;Preço sugerido",
        "Artikelcode;Omschrijving;Inkoopprijs;Verkoopprijs excl. btw;Verkoopprijs incl. btw;Adviesprijs",
        "Indeks;Nazwa towaru;Cena zakupu netto;Cena sprzedaży netto;Cena sprzedaży brutto;Cena sugerowana",
        "Kód;Název;Nákupní cena;Cena bez DPH;Cena s DPH;Doporučená cena",
        "Artikelnr;Benämning;Inköpspris;Pris exkl. moms;Pris inkl. moms;Rek. pris",
        "Varenummer;Varenavn;Kostpris;Salgspris ekskl. moms;Salgspris inkl. moms;Vejl. pris",
        "Tuotekoodi;Tuotenimi;Ostohinta;Veroton hinta;Verollinen hinta;Suositushinta",
        "Cikkszám;Megnevezés;Beszerzési ár;Nettó ár;Bruttó ár;Ajánlott ár",
        "Cod produs;Denumire;Preț achiziție;Preț fără TVA;Preț cu TVA;Preț recomandat",
        "Stok Kodu;Ürün Adı;Alış Fiyatı;Satış Fiyatı (KDV Hariç);Satış Fiyatı (KDV Dahil);Tavsiye edilen fiyat",
        "Артикул;Наименование;Закупочная цена;Цена без НДС;Цена с НДС;РРЦ",
        "Код товару;Назва;Собівартість;Оптова ціна;Роздрібна ціна;РРЦ",
        "Κωδικός;Περιγραφή;Τιμή αγοράς;Τιμή χωρίς ΦΠΑ;Τιμή με ΦΠΑ;Προτεινόμενη τιμή",
        "商品コード;商品名;仕入価格;税抜価格;税込価格;希望小売価格",
        "商品编码;商品名称;进货价;批发价;零售价;建议零售价",
        "상품코드;상품명;원가;공급가;판매가;권장소비자가",
    ],
)
def test_the_gross_selling_price_is_the_price(headings):
    rows = "\nK-1;Torvik Kettle;21,00;33,53;39,90;49,90\nK-2;Belmora Toaster;19,00;28,99;34,50;44,00"
    assert shown(headings + rows, "shop sku title price old_price cost") == [
        "- K-1 Torvik Kettle 39.9 - 21",
        "- K-2 Belmora Toaster 34.5 - 19",
    ]


@pytest.mark.parametrize(
    ("text", "names", "rows"),
    [
        ("Nr;Bezeichnung 1;Bezeichnung 2;VK\n1;Pan;20 cm;9\n2;Pot;;8", "title", ["Pan 20 cm", "Pot"]),
        ("No.,Description,Description 2,Unit Price\n1,Pan,20 cm,9", "title description", ["Pan 20 cm -"]),
        ("Artikelname;Zusatz;Preis\nPan;20 cm;9", "title", ["Pan 20 cm"]),
        ("Brand,Model,Price\nTorvik,TK170,9", "title mpn", ["Torvik TK170 TK170"]),
        ("EAN;Preis\n4012345670011;9,90", "gtin title price", ["4012345670011 - 9.9"]),
        ("UPC,Price\n12345678905,9", "gtin", ["012345678905"]),
        ("Artikel;VK netto;MwSt\nPan;33,53;19%\nBook;10,00;7", "price", ["39.9", "10.7"]),
        ("Artikel;VK brutto;MwSt\nPan;39,90;19", "price", ["39.9"]),
        ("Artikel;Preis;PE\nScrew;12,00;100", "price", ["0.12"]),
        ("Nr;Name;Ab Menge;Preis\n1;Pan;1;9\n1;Pan;10;7", "price", ["9"]),
        (";;EK;;VK;\nNr;Name;netto;brutto;netto;brutto\n1;Pan;5;5,95;10;11,90", "price cost", ["11.9 5"]),
        ("Nr;Name;Preis;\n;;netto;brutto\n1;Pan;10;11,90", "sku price", ["1 11.9"]),
        ("sku,title,price\n,,(EUR)\n1,Pan,10", "price currency", ["10 EUR"]),
        ("Nr;Name;VK\nKitchen;;\n1;Pan;9\n;Summe;9\n2;Total;8", "title", ["Pan", "Total"]),
        ("title,regular price,price\nA,20,15\nB,20,20\nC,20,", "price old_price", ["15 20", "20 -", "20 -"]),
        ("title,list price,sale price\nA,20,15\nB,20,", "price old_price", ["15 -", "20 -"]),
        ("title,rrp,sale price,cost\nA,20,15,9", "price old_price cost", ["15 - 9"]),
        ("title,price,was\nA,15,20\nB,15,15", "old_price", ["20", "-"]),
        ("title,price,MAP,cost (USD),currency\nA,15,12,9,EUR", "min_advertised_price cost cost_currency", ["12 9 USD"]),
        ("title,price,active\nA,1,yes\nB,2,no", "title", ["A"]),
        ("title,price,status\nA,1,in stock\nB,2,sold out", "availability", ["InStock", "OutOfStock"]),
        ("title,price,shipping\nA,1,free\nB,2,4.95", "shipping", ["0", "4.95"]),
        ("sku,title,price,updated at\n1,A,1,2020-01-02", "at", ["-"]),
        ("Name;VK;Aktionspreis;Aktion von;Aktion bis\nA;9;7;01.12.25;21.12.25\nB;9;7;;20.12.25", "price", ["7", "9"]),
        ("title,price,weight,height\nA,10,9.5,11\nB,12,12.5,11", "shop price", ["- 10", "- 12"]),
        ("Product Code/SKU,Name,Cost,Retail,Competitor URL\n1,A,5,9,https://b.example/1", "sku price url", ["1 9 -"]),
        ("title;price;cost\nA;1.299;850,50", "price", ["1299"]),
    ],
)
def test_lists_as_they_come(text, names, rows):
    assert shown(text, names) == rows


@pytest.mark.parametrize(
    ("cell", "currency"),
    [("Euro", "EUR"), ("eur", "EUR"), ("€", "EUR"), ("zł", "PLN"), ("Schweizer Franken", "CHF"), ("$", "USD"),
     ("US Dollar", "USD"), ("EUR (€)", "EUR"), ("руб.", "RUB"), ("円", "JPY"), ("£", "GBP"), ("", "USD")],
)  # fmt: skip
def test_a_rows_currency_beats_the_one_that_was_given(cell, currency):
    assert shown(f"title;price;currency\nA;5;{cell}\nB;5 {cell};", "currency", currency="USD") == [currency] * 2


@pytest.mark.parametrize(
    ("state", "cells"),
    [
        (
            "InStock",
            "in_stock|lieferbar|sofort lieferbar|en stock|disponible|op voorraad|dostępny|在庫あり|Ja|5|10+|>20|3 Stk",
        ),
        ("OutOfStock", "nicht lieferbar|épuisé|rupture de stock|agotado|esaurito|нет в наличии|FALSE|0|0,00|-3|Nein"),
        ("PreOrder", "pre-order|preorder|backorder|vorbestellbar|précommande"),
    ],
)
def test_words_for_stock(state, cells):
    cells = cells.split("|")
    products = read("title;price;availability\n" + "".join(f"{cell} mug;1;{cell}\n" for cell in cells))
    assert [product.title for product in products if product.availability != state] == []


def test_a_word_that_is_not_understood_is_named():
    catalogue = reading("title,price,availability\nA,1,ask Bernd\nB,1,ask Bernd\n")
    assert [entry.product.availability for entry in catalogue.entries] == [None, None]
    assert [problem[:42] for problem in catalogue.report.problems] == ["line 2: 'ask Bernd' is not understood as i"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("title,price,currency\nA,5,Taler", "'Taler' is not understood as a currency"),
        ("title,price\nA,$5", r"'\$' cannot be EUR"),
        ("title,price,currency\nA,5 €,GBP", "is not in the row's currency"),
        ("title;EK;UVP\nA;5;9", "no column is headed as a selling price; choose among 'UVP'"),
        ("title;Listenpreis;Nettopreis\nA;9;5", "could be the price"),
        ("title,price,sale price\nA,5,9\nB,6,8", "'sale price' is mostly above 'price'"),
        ("title;price\nA;39.900\nB;34.500", "may be 39900 or 39.900"),
        ("title;VK netto;MwSt\nA;10;1", "'1' is not a tax rate"),
        ("title;VK netto;MwSt\nA;33,53;6,37", "'6,37' is not a tax rate"),
        ("Name,Email,City\nAda,ada@home.example,Leeds", "no column is headed as a selling price"),
        ("sku,title,price\n", "it holds no products"),
    ],
)
def test_what_could_give_a_wrong_price_is_refused(text, message):
    with pytest.raises(WebominerError, match=message):
        read(text, currency="EUR")


def test_an_empty_price_column_is_refused_only_where_formulas_may_fill_it():
    assert len(read("sku,title,price\n1,A,\n2,B,", currency="EUR")) == 2
    with pytest.raises(WebominerError, match="the column 'price' is empty"):
        read(workbook(Sheet=[["sku", "title", "price"], [1, "A"], [2, "B"]]), currency="EUR")


def test_the_user_chooses_columns():
    text = "Thing;Extra;A;B;Bestand\nPan;20 cm;5;9;0"
    columns = {"title": ["thing", "Extra"], "price": "B", "cost": "A", "stock": ""}
    assert shown(text, "title price cost availability", columns=columns) == ["Pan 20 cm 9 5 -"]
    with pytest.raises(WebominerError, match="no column is headed 'C'; the headings are 'Thing'"):
        read(text, columns={"price": "C"})


HEADINGS = ["Nr", "Name", "VK"]


def test_departments_are_joined_and_an_archive_is_not():
    book = workbook(
        **{"Archiv 2024": [HEADINGS, [3, "Jug", 1]], "Info": [["Stand", "heute"]]},
        Küche=[HEADINGS, [1, "Pan", 9]],
        Garten=[["Preisliste"], HEADINGS[::-1], [7.5, "Rake", 2], [9, "Pan", 1]],
    )
    assert shown(book, "sku price") == ["1 9", "2 7.5"]
    assert [bool(sheet.ignored) for sheet in reading(book).report.sheets] == [True, True, False, False]
    assert shown(book, "sku", sheet="archiv 2024") == ["3"]


def test_sheets_that_disagree_are_refused_unless_they_are_days():
    old, new = [HEADINGS, [1, "Pan", 9]], [HEADINGS, [1, "Pan", 8]]
    with pytest.raises(WebominerError, match="sheets 'Nord' and 'Süd' give different prices for '1'"):
        read(workbook(Nord=old, Süd=new))
    assert shown(workbook(**{"2025-12-01": old, "08.12.2025": new}), "at price") == ["12-01 9", "12-08 8"]


def test_a_formulas_price_is_rounded():
    assert shown(workbook(Sheet=[HEADINGS, [1, "Pan", 33.53 * 1.19]]), "price") == ["39.9"]


@pytest.mark.parametrize(
    "text",
    [
        "<html><table><tr><th>Nr<th>Name<th>VK<tr><td>1<td>Pan<td>9,50</table>",
        '<?xml version="1.0"?><Workbook xmlns="urn:schemas-microsoft-com:office:spreadsheet"><Worksheet><Table>'
        "<Row><Cell><Data>Nr</Data></Cell><Cell><Data>Name</Data></Cell><Cell ss:Index='4'><Data>VK</Data></Cell></Row>"
        "<Row><Cell><Data>1</Data></Cell><Cell><Data>Pan</Data></Cell><Cell/><Cell><Data ss:Type='Number'>9.5</Data>"
        "</Cell></Row></Table></Worksheet></Workbook>",
        '{"products": [{"sku": 1, "name": "Pan", "price": {"amount": 9.5, "currency": "EUR"}}]}',
        "<SHOP><SHOPITEM><ITEM_ID>1</ITEM_ID><PRODUCTNAME>Pan</PRODUCTNAME><PRICE_VAT>9,50</PRICE_VAT></SHOPITEM></SHOP>",
    ],
    ids=["html", "excel xml", "json", "xml"],
)
def test_other_kinds_of_file(text):
    assert shown(text, "sku title price") == ["1 Pan 9.5"]


def test_a_price_for_several_pieces_is_divided_unless_their_number_may_be_a_code():
    rows = "".join(
        f"{number};Schraube {number};12,00;{unit}\n"
        for number, unit in enumerate(["1", "Stk", "100", "1.000", "50", "100 Stk", "2"])
    )
    content = f"Art.-Nr.;Bezeichnung;Preis;Preiseinheit\n{rows}"
    assert shown(content, "price") == ["12", "12", "0.12", "0.012", "0.24", "0.12", "-"]
    assert "line 8: '2' may be a number of pieces or a code" in reading(content).report.problems[0]
