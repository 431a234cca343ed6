"""Whether the row under a header holds units. Any other words there are faulty data."""

import re
from collections.abc import Sequence

from refreg.tables.cells import is_missing, marks

_UNIT = re.compile(
    r"[kMGcdmµμun]?(m|g|s|[lL]|Pa|W|Wh|J|N|V|A|Hz|mol|bar|Ω)|[CFKht]|(?i:"
    r"(kilo|centi|milli)?(met(er|re)|gram|lit(er|re)|sec(ond)?)s?|inch(es)?|in|ft|f(oo|ee)t|yd|mi"
    r"|(mile|acre|lb|pound|ton|tonne|min|minute|hr|hour|day|week|month|yr|year|deg|degree)s?|d|oz"
    r"|(dollar|euro|unit|count|point|share|room|thousand|million|billion)s?|pcs|pts|number|percent"
    r"|usd|eur|gbp|jpy|cny|inr|chf|cad|aud|yen|sq|sqft|sqm|square|per|of|mph|mpg|rpm|psi|ppm|hp"
    r"|kcal|celsius|rad|ha|mmhg|db|kg|km)"
)


def is_unit_row(cells: Sequence[str], numeric: Sequence[int]) -> bool:
    """
    >>> is_unit_row(["", "km/h", "[n]"], [1, 2]), is_unit_row(["Ann", "absent", "ill"], [1, 2])
    (True, False)
    """
    over_numbers = [cells[j] for j in numeric if j < len(cells) and cells[j]]
    if set(over_numbers) == {"-"}:  # no units, unless a label shows it to be a row of data
        return set(cells) <= {"", "-"}
    return bool(over_numbers) and all(cell == "-" or _is_unit(cell) for cell in over_numbers)


def _is_unit(cell: str) -> bool:
    if marks(cell) or is_missing(cell):
        return False
    if re.fullmatch(r"\(.+\)|\[.+\]", cell):
        return True
    words = re.findall(r"[^\W\d_²³]+", cell)
    symbol = re.search("[%°$€£¥]", cell)
    return (
        bool(words or symbol)
        and not re.match("[-+<>~.]*[0-9](?!/|000)", cell)
        and all(map(_UNIT.fullmatch, words))
    )
