"""Records of analyses as CSV and JSON."""

import csv
import io
import json
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from tonguelab.analysis import coating, measurements

Record = Mapping[str, Any]  # a photo's name under "photo", and `Analysis.record()`

NAMES = ("results.csv", "cracks.csv", "results.json")

_COLUMNS = ("photo", "status", "photo_faults", "withheld", *measurements.COLUMNS, *coating.COLUMNS)
_NESTED = ("cracks", "models")
_DECIMALS = 5


def attribute_columns(attribute: str, classes: Iterable[str]) -> list[str]:
    taken = attribute in (*_COLUMNS, *_NESTED, "stem")
    name = f"attribute_{attribute}" if taken else attribute
    return [name, *(f"p_{attribute}_{each}" for each in classes)]


def files(records: Sequence[Record], classes: Mapping[str, Sequence[str]]) -> dict[str, bytes]:
    """The attributes of `classes` have their columns even where no photo has an answer."""
    graded = [column for item in classes.items() for column in attribute_columns(*item)]
    cracks = [
        {"photo": record["photo"], "number": number} | crack
        for record in records
        for number, crack in enumerate(record.get("cracks", ()), 1)
    ]
    contents = (
        _csv([*_COLUMNS, *graded], records),
        _csv(["photo", "number", *measurements.CRACK_COLUMNS], cracks),
        json.dumps(records, indent=1, ensure_ascii=False).encode(errors="replace"),
    )
    return dict(zip(NAMES, contents, strict=True))


def _csv(columns: Sequence[str], rows: Sequence[Record]) -> bytes:
    given = (column for row in rows for column in row if column not in _NESTED)
    columns = list(dict.fromkeys([*columns, *given]))
    table = io.StringIO()
    lines = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    csv.writer(table).writerows(map(_cell, line) for line in lines)
    return table.getvalue().encode(errors="replace")


def _cell(value: object) -> object:
    if isinstance(value, float):
        return round(value, _DECIMALS)
    # A spreadsheet would run such text as a formula.
    is_formula = isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r\n"))
    return f"'{value}" if is_formula else value
