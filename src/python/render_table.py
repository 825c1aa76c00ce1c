"""Writes a Parquet file as JSON Lines, or a workbook as CSV.

Run as `python -I -c <this text> MODULE LIMIT`, with the file as standard input. LIMIT is the most
bytes that it may unpack to. Among the output, a NUL starts a line of JSON: `{"warning": ...}`, and
at the end `{}` or `{"error": ...}`.
"""

import csv
import datetime
import importlib
import importlib.util
import json
import math
import os
import resource
import sys
import zipfile
from typing import Any, BinaryIO

MEMORY = 4 << 30
ROWS_AT_ONCE = 64


class Refusal(Exception):
    """Its text follows the file's name."""


def tell(**message: str) -> None:
    sys.stdout.write(f"\0{json.dumps(message)}\n")


def require_size(unpacked: int, limit: int) -> None:
    if unpacked > limit:
        raise Refusal("unpacked, it is larger than 1 GiB. Split it")


def as_json(value: Any, column: str, binary: set[str]) -> Any:
    if isinstance(value, dict):
        return {name: as_json(item, column, binary) for name, item in value.items()}
    if isinstance(value, (list, tuple)):
        return [as_json(item, column, binary) for item in value]
    if isinstance(value, float) and not math.isfinite(value):
        return None if math.isnan(value) else str(value)
    if not isinstance(value, bytes):
        return value
    try:
        return value.decode()
    except UnicodeDecodeError:
        if column not in binary:
            binary.add(column)
            tell(warning=f'the column "{column}" holds pictures or other bytes, which are not sent')
        return None


def render_parquet(file: BinaryIO, limit: int) -> None:
    os.environ["ARROW_DEFAULT_MEMORY_POOL"] = "system"  # The others reserve beyond our limit.
    table = importlib.import_module("pyarrow.parquet").ParquetFile(file)
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    require_size(sum(group.total_byte_size for group in groups), limit)
    binary: set[str] = set()
    for batch in table.iter_batches(ROWS_AT_ONCE, use_threads=False):
        for row in batch.to_pylist():
            if any(value not in (None, "") for value in row.values()):
                fields = {name: as_json(value, name, binary) for name, value in row.items()}
                print(json.dumps(fields, ensure_ascii=False, default=str))


def cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return f"{cell:.15g}"  # A spreadsheet shows no more, and 0.1 + 0.2 as 0.3.
    if isinstance(cell, datetime.date):
        return f"{cell:%d %B %Y}" if is_day(cell) else f"{cell:%Y-%m-%d %H:%M:%S}"
    return str(cell).replace("\0", "\ufffd")


def is_day(cell: Any) -> bool:
    if isinstance(cell, datetime.datetime):
        return cell.time() == datetime.time()
    return isinstance(cell, datetime.date)


def render_workbook(file: BinaryIO, limit: int) -> None:
    require_size(sum(member.file_size for member in zipfile.ZipFile(file).infolist()), limit)
    file.seek(0)
    calamine = importlib.import_module("python_calamine")
    book = calamine.CalamineWorkbook.from_filelike(file)
    names = [
        sheet.name
        for sheet in book.sheets_metadata
        if sheet.visible == calamine.SheetVisibleEnum.Visible
        and sheet.typ == calamine.SheetTypeEnum.WorkSheet
        and book.get_sheet_by_name(sheet.name).height > 0
    ]
    if not names:
        raise Refusal("its sheets are empty")
    if len(names) > 1:
        others = ", ".join(f'"{name}"' for name in names[1:])
        tell(warning=f'the sheet "{names[0]}" is read, and not {others}. Move another to the front')
    rows = book.get_sheet_by_name(names[0]).to_python(skip_empty_area=False)
    if dated := [number for number, row in enumerate(rows, 1) if any(map(is_day, row))]:
        tell(
            warning=f"row {dated[0]} holds a date. If that was typed as a fraction, format its "
            "column as text and type it again"
        )
    writer = csv.writer(sys.stdout, quoting=csv.QUOTE_ALL, lineterminator="\n")
    writer.writerows(map(cell_text, row) for row in rows)


def render(module: str, limit: int) -> None:
    if importlib.util.find_spec(module) is None:
        raise Refusal(f"reading it takes a package. Run: {sys.executable} -m pip install {module}")
    _, hard = resource.getrlimit(resource.RLIMIT_DATA)
    # macOS refuses this limit.
    if sys.platform == "linux" and (hard == resource.RLIM_INFINITY or hard > MEMORY):
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY, MEMORY))
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    (render_parquet if module == "pyarrow" else render_workbook)(sys.stdin.buffer, limit)


def main() -> None:
    with open(sys.stdout.fileno(), "w", encoding="utf-8", closefd=False) as sys.stdout:
        try:
            render(sys.argv[1], int(sys.argv[2]))
        except Refusal as refusal:
            tell(error=str(refusal))
        except Exception as error:  # Each library has exceptions of its own for a damaged file.
            reason = str(error).partition("\n")[0][:200].rstrip(". ") or type(error).__name__
            tell(error=f"it cannot be unpacked ({reason}). Copy it again, or save it as CSV")
        else:
            tell()


if __name__ == "__main__":
    main()
