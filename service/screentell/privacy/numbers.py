"""Card, bank, national and phone numbers, and one-time codes. A newline parts the texts of neighboring elements.

Every pattern has a bounded length and starts only at the edge of a word, so matching takes linear time.
"""

import re
from collections.abc import Callable, Iterator
from functools import cache

from phonenumbers import PhoneMetadata
from stdnum import iban, luhn
from stdnum.br import cpf
from stdnum.ca import sin
from stdnum.cn import ric
from stdnum.es import dni, nie
from stdnum.fr import nir
from stdnum.in_ import aadhaar, pan
from stdnum.iso7064 import mod_97_10
from stdnum.it import codicefiscale
from stdnum.kr import rrn
from stdnum.mx import curp
from stdnum.se import personnummer
from stdnum.us import ssn

from screentell.privacy.labels import Topic, mentions
from screentell.privacy.masks import Span

# How far from a number, in characters, its label is looked for.
_NEAR = 40
_SENTENCE = 90
_LABEL_WORDS = 4
_START, _END = r"(?<![A-Za-z0-9])(?<!\d[.,-])", r"(?![A-Za-z0-9]|[.,-]\d)"
_GAP = r"(?:[ \n.-]| - |\n-\n)"

# In groups of four, or of four, six and five. It looks ahead, since a row of numbers may hold one at any of them.
_CARD = re.compile(
    rf"(?<!\d)(?=([2-6]\d{{3}}(?:(?:{_GAP}?\d{{4}}){{3}}(?:[ -]?\d{{3}})??"
    rf"|{_GAP}?\d{{6}}{_GAP}?\d{{4,5}}|\d{{9}}))(?!\d))"
)
_LONG_NUMBER = re.compile(rf"(?<!\d)\d(?:{_GAP}?\d){{7,33}}")
_IBAN = re.compile(r"(?<![A-Za-z0-9])[A-Z]{2}\d\d(?:[ \n]?[A-Z0-9]){11,30}", re.IGNORECASE)
_IBAN_AS_PRINTED = re.compile(r"[A-Z]{2}\d\d(?: [A-Z0-9]{4})(?: \d{4}){2,6}(?: [A-Z0-9]{1,4}\b){0,2}")
_SHORTEST_IBAN = 15

# How each number is written, and the check of its digits. One that is only a run of digits is known by its label.
_NATIONAL: dict[str, Callable[[str], bool]] = {
    r"\d{3}[ \n-]\d\d[ \n-]\d{4}": lambda number: "-" in number or ssn.is_valid(number.replace(" ", "")),
    r"\d{3}-\d{3}-\d{3}": sin.is_valid,
    r"\d{3}\.\d{3}\.\d{3}-\d\d": cpf.is_valid,
    r"[12] ?\d\d ?\d\d ?\d[\dAB] ?\d{3} ?\d{3} ?\d\d": nir.is_valid,
    r"\d{8}-?[A-Z]": dni.is_valid,
    r"[XYZ]-?\d{7}-?[A-Z]": nie.is_valid,
    r"[A-Z]{6}\d\d[A-Z]\d\d[A-Z]\d{3}[A-Z]": codicefiscale.is_valid,
    r"[A-Z]{4}\d{6}[A-Z]{6}[A-Z\d]\d": curp.is_valid,
    r"\d{4} \d{4} \d{4}(?! \d)": aadhaar.is_valid,
    r"[A-Z]{5}\d{4}[A-Z]": pan.is_valid,
    r"\d{17}[\dX]": lambda number: ric.calc_check_digit(number) == number[-1],
    r"\d{6}-[1-8]\d{6}": rrn.is_valid,
    r"(?:\d\d)?\d{6}[-+]\d{4}": personnummer.is_valid,
    # A British National Insurance number has no check digit.
    r"[A-Z]{2} ?\d\d ?\d\d ?\d\d ?[A-D]": bool,
}
_ANY_NATIONAL = re.compile(_START + "(?:" + "|".join(f"({pattern})" for pattern in _NATIONAL) + ")" + _END)
_NATIONAL_CHECKS = list(_NATIONAL.values())

_PHONE = re.compile(r"(?<![A-Za-z0-9+(#])(?<!\d[.,:/-])\(?\+?\(?\d(?:[ ().\u2010-\u2013-]{0,3}\d){6,16}(?!\d)")
_NORTH_AMERICAN = re.compile(r"(?:1[ .-]?)?(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[ .-]\d{4}")
_DATE_OR_AMOUNT = re.compile(
    r"(?:(?:19|20)\d\d[-.][01]?\d[-.][0-3]?\d|[0-3]?\d[-.][0-3]?\d[-.](?:19|20)\d\d)(?: \d\d?)?"
    r"|(?:19|20)\d\d ?[\u2013-] ?(?:19|20)\d\d|\d{1,3}(?:\.\d{1,3}){2,3}|[\d ]+\.\d{1,2}|\d{1,3}(?: \d{3})* 000"
)
# A number without its country's code is tried as one of these countries'.
_REGIONS = ("US", "GB", "DE", "FR", "ES", "IT", "NL", "SE", "PL", "PT", "TR", "RU", "BR", "IN", "CN", "JP", "KR", "AU")

_CODE = re.compile(rf"(?<![#$€£/:]){_START}(?:\d{{3,4}}[ -]\d{{3,4}}|\d{{4,8}}|\d(?:[ \n]\d){{3,7}}){_END}(?![/:%])")
_KEYPAD = "1234567890 7894561230"
_YEAR = re.compile(r"(?:19|20)\d\d")


def secrets(text: str) -> Iterator[Span]:
    for finder in (_cards, _ibans, _national_numbers, _labeled_numbers, _codes):
        yield from finder(text)


def _cards(text: str) -> Iterator[Span]:
    for match in _CARD.finditer(text):
        number, digits = match[1], _digits(match[1])
        is_reference = _follows(text, match.start(), Topic.REFERENCE)
        # One misread digit defeats the checksum, so a number that is printed like a card's needs none.
        as_printed = len(digits) in (15, 16) and digits[0] != "2" and "\n" not in number
        has_checksum = luhn.is_valid(digits) and not _YEAR.match(digits)
        if (has_checksum and (as_printed or not is_reference)) or (as_printed and not is_reference):
            yield match.span(1)


def _ibans(text: str) -> Iterator[Span]:
    for match in _IBAN.finditer(text):
        # The match may run on into the next words.
        ends = [word.end() for word in re.finditer(r"\S+", match[0]) if word.end() >= _SHORTEST_IBAN]
        numbers = ((end, "".join(match[0][:end].split()).upper()) for end in ends)
        valid = (end for end, n in numbers if mod_97_10.is_valid(n[4:] + n[:4]) and iban.is_valid(n, False))
        if end := next(valid, None):
            yield match.start(), match.start() + end
    yield from (match.span() for match in _IBAN_AS_PRINTED.finditer(text))


def _national_numbers(text: str) -> Iterator[Span]:
    for match in _ANY_NATIONAL.finditer(text):
        is_valid = _NATIONAL_CHECKS[(match.lastindex or 0) - 1]
        if is_valid(match[0].replace("\n", " ")) and not _follows(text, match.start(), Topic.REFERENCE):
            yield match.span()


def _labeled_numbers(text: str) -> Iterator[Span]:
    for match in _LONG_NUMBER.finditer(text):
        start = match.start()
        is_labeled = _follows(text, start, Topic.CARD, Topic.ACCOUNT) and not _follows(text, start, Topic.REFERENCE)
        if is_labeled and not _DATE_OR_AMOUNT.fullmatch(match[0]):
            yield match.span()


def phones(text: str) -> Iterator[Span]:
    for match in _PHONE.finditer(text):
        number, start = match[0], match.start()
        is_international = "+" in number and len(_digits(number)) > 7
        if not is_international and (_DATE_OR_AMOUNT.fullmatch(number) or _follows(text, start, Topic.REFERENCE)):
            continue
        if (
            is_international
            or _NORTH_AMERICAN.fullmatch(number)
            or _numbering_plans(number.isdigit()).fullmatch(_digits(number))
            or _follows(text, start, Topic.PHONE)
        ):
            yield match.span()


@cache
def _numbering_plans(unbroken: bool) -> re.Pattern[str]:
    """The numbers in use, as dialed at home. One pattern is a hundred times as quick as parsing for each region."""
    patterns = []
    for region in _REGIONS:
        plan = PhoneMetadata.metadata_for_region(region)
        assert plan and plan.mobile and plan.fixed_line
        prefix, mobile = plan.national_prefix or "", f"(?:{plan.mobile.national_number_pattern})"
        # Most runs of digits are a number somewhere, so unbroken ones count only in the ways that people write them.
        if not unbroken:
            patterns += [f"{prefix}(?:{plan.fixed_line.national_number_pattern})", f"(?:{prefix})?{mobile}"]
        elif region == "CN":
            patterns.append(mobile)
        elif prefix == "0":
            patterns.append(prefix + mobile)
    return re.compile(r"(?=\d{9})(?:" + "|".join(patterns) + ")")


def _codes(text: str) -> Iterator[Span]:
    """A short number in a sentence about a code, or alone just after one."""
    for match in _CODE.finditer(text):
        start, end = match.span()
        before, after = text[max(0, start - _SENTENCE) : start], text[end : end + _NEAR].partition("\n")[0]
        is_alone = before.endswith("\n") and not after
        before = before.rstrip("\n").rpartition("\n")[2] if is_alone else before.rpartition("\n")[2]
        # "Code of 2024", but "PIN: 2024" and "Your PIN is 2024".
        if _YEAR.fullmatch(match[0]) and not is_alone and not before.endswith((": ", " is ")):
            continue
        if match[0].replace("\n", "") in _KEYPAD and "\n" in match[0]:
            continue
        # Four digits are as often a model or a count: "1234 is your code", but not "it runs 8086 code".
        if len(match[0]) == 4 and before:
            before, after = " ".join(before.split()[-_LABEL_WORDS:]), ""
        # A number that opens a sentence is not named by the element before it.
        is_named = bool(before) and _follows(text, start, Topic.REFERENCE, Topic.PHONE)
        if mentions(f"{before} {after}", Topic.CODE) and not is_named:
            yield match.span()


def _follows(text: str, start: int, *topics: Topic) -> bool:
    """Whether the few words before `start`, in its own element or else in the one before, are about a topic."""
    line = text[max(0, start - _NEAR) : start].rstrip("\n").rpartition("\n")[2]
    return mentions(" ".join(re.split(r"\d{3}", line)[-1].split()[-_LABEL_WORDS:]), *topics)


def _digits(text: str) -> str:
    return "".join(filter(str.isdecimal, text))
