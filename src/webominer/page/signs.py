"""Currency signs as shops write them, each with the ISO 4217 codes it may mean, the commonest first."""

from babel.core import get_global

_DOLLARS = "USD CAD AUD NZD MXN ARS CLP COP SGD HKD TWD UYU DOP JMD TTD BBD BSD BZD FJD XCD NAD BND MOP CUP GYD"
_RUPEES = "INR PKR LKR NPR MUR SCR"
_CROWNS = "SEK NOK DKK ISK"

_SHARED = {
    "$|＄|﹩|dollars|dollar": _DOLLARS,
    "£|￡": "GBP EGP GIP",
    "¥|￥": "JPY CNY",
    "元": "CNY TWD HKD",
    "kr|kr.|Kr|Kr.|kronor|kroner": _CROWNS,
    "Rs|Rs.|₨|rupees": _RUPEES,
    "रु|रु.|रू|रू.": "NPR INR",
    "C$": "CAD NIO",
    "R": "ZAR",
    "Fr.|fr.": "CHF XOF XAF",
    "CFA|FCFA|F CFA": "XOF XAF",
    "lei|Lei": "RON MDL",
    "лей|леев|лея": "MDL RON",
    "руб|руб.|р.|р|рублей|рубля|рубль": "RUB BYN",
    "Dh|DH|Dhs|DHS|Dhs.|درهم": "MAD AED",
    "ريال|ریال|﷼": "SAR QAR OMR YER IRR",
    "دينار": "KWD JOD BHD IQD DZD TND LYD",
    "Bs|Bs.": "BOB VES",
    "pesos": "MXN ARS CLP COP UYU DOP PHP",
    "сом": "KGS TJS",
}

_OWN = {
    "USD": "US$|US $|U$S|U$D|$US|$ US|USD$",
    "CAD": "CA$|CA $|CAD$|CDN$|Can$|C $|$ CA|$CA",
    "AUD": "A$|AU$|AU $|AUD$",
    "NZD": "NZ$|NZ $",
    "HKD": "HK$|HK $|港元|港幣",
    "SGD": "S$|SG$",
    "TWD": "NT$|NT $|NTD|新台幣",
    "MXN": "MX$|Mex$",
    "ARS": "AR$",
    "CLP": "CLP$",
    "COP": "COL$",
    "UYU": "$U",
    "DOP": "RD$",
    "JMD": "J$",
    "TTD": "TT$",
    "NAD": "N$",
    "BRL": "R$|reais",
    "EUR": "€|euro|euros|Euro|eura|евро|ευρώ",
    "JPY": "円|JP¥|yen",
    "CNY": "CN¥|RMB|人民币",
    "KRW": "₩|￦|원",
    "INR": "₹",
    "BDT": "৳|Tk|Tk.|টাকা",
    "LKR": "රු|රු.",
    "NPR": "NRs|NRs.",
    "THB": "฿|บาท|baht",
    "VND": "₫|đ|VNĐ|vnđ|đồng",
    "IDR": "Rp|Rp.",
    "MYR": "RM",
    "PHP": "₱|Php",
    "KHR": "៛",
    "LAK": "₭",
    "MMK": "Ks|ကျပ်",
    "MNT": "₮",
    "RUB": "₽",
    "BYN": "бел. руб.|Br",
    "UAH": "₴|грн|грн.",
    "KZT": "₸|тг|тг.|тенге",
    "UZS": "сум|сўм|so'm|soʻm|so‘m",
    "GEL": "₾|ლარი",
    "AMD": "֏|դր.|դրամ",
    "AZN": "₼",
    "TRY": "₺|TL",
    "PLN": "zł|zł.|zl",
    "CZK": "Kč",
    "HUF": "Ft|Ft.",
    "BGN": "лв|лв.",
    "RSD": "дин|дин.|din.|рсд",
    "MKD": "ден|ден.",
    "BAM": "KM",
    "HRK": "kn|Kn",
    "ALL": "Lekë",
    "CHF": "SFr.",
    "ILS": '₪|ש"ח|ש״ח|NIS',
    "AED": "د.إ|د.إ.",
    "SAR": "ر.س|ر.س.|SR|\u20c1",
    "QAR": "ر.ق|ر.ق.|QR",
    "OMR": "ر.ع|ر.ع.",
    "KWD": "د.ك|د.ك.|KD",
    "BHD": "د.ب|د.ب.|BD",
    "JOD": "د.أ|د.ا|JD",
    "IQD": "د.ع",
    "LBP": "ل.ل",
    "EGP": "ج.م|ج.م.|جنيه|E£|LE|L.E|L.E.",
    "TND": "DT|د.ت",
    "DZD": "DA|د.ج|دج",
    "MAD": "د.م|د.م.",
    "LYD": "د.ل",
    "IRT": "تومان",  # ISO 4217 has no code for the toman, ten rials; this is the one that shops use.
    "AFN": "؋",
    "NGN": "₦",
    "GHS": "₵|GH₵|GH¢",
    "KES": "KSh|Ksh|KSh.|Kshs",
    "TZS": "TSh",
    "UGX": "USh",
    "ETB": "ብር|Birr",
    "PEN": "S/|S/.",
    "PYG": "₲|Gs.",
    "CRC": "₡",
    "GTQ": "Q",
}

THREE_DECIMALS = frozenset(("BHD", "JOD", "KWD", "LYD", "OMR", "TND"))
# Saved pages still have the prices of currencies that the euro has replaced.
_SINCE = (2020, 1, 1)
_CODES = {
    code
    for currencies in get_global("territory_currencies").values()
    for code, _, end, is_tender in currencies
    if is_tender and (end is None or end > _SINCE)
}

SIGNS: dict[str, tuple[str, ...]] = {
    **{sign: tuple(codes.split()) for signs, codes in _SHARED.items() for sign in signs.split("|")},
    **{sign: (code,) for code, signs in _OWN.items() for sign in signs.split("|")},
    **{code: (code,) for code in sorted(_CODES)},
}
