"""Each input row again, with its substitutes or its error."""

from collections.abc import Iterable
from itertools import starmap
from pathlib import Path

import pyarrow as pa

from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.escaping import for_terminal
from lexsubcon.io.user_tables.reading import format_of
from lexsubcon.io.user_tables.row import ANSWER_COLUMNS, Row, RowFile, canonical
from lexsubcon.io.user_tables.writing import Record, check_output, write_lines, write_records
from lexsubcon.substitution.suggestions import Suggestion
from lexsubcon.substitution.wording.display import as_table

Result = Suggestion | LexSubConError
Answer = tuple[Row, Result]

SUBSTITUTE = pa.struct(
    {
        "word": pa.string(),
        "lemma": pa.string(),
        "score": pa.float64(),
        "confidence": pa.float64(),
        "text": pa.string(),
        "features": pa.map_(pa.string(), pa.float64()),
    }
)
NESTED = pa.schema({"substitutes": pa.list_(SUBSTITUTE), "error": pa.string()})
SHEET = pa.schema(dict.fromkeys(ANSWER_COLUMNS, pa.string()))


def write_answers(answers: Iterable[Answer], source: RowFile, path: Path) -> None:
    if (suffix := format_of(path)) == ".txt":
        check_output(source, path, ())
        write_lines(starmap(for_people, answers), path)
        return
    formats = {".jsonl": (NESTED, json_record), ".parquet": (NESTED, _nested_record)}
    added, record = formats.get(suffix, (SHEET, _sheet_record))
    check_output(source, path, added.names)
    write_records(starmap(record, answers), source, added, path)


def for_people(row: Row, result: Result) -> str:
    if isinstance(result, Suggestion):
        return f"{as_table(result)}\n"
    return for_terminal(f"{row.place}: {result}") + "\n"


def json_record(row: Row, result: Result) -> Record:
    if not isinstance(result, Suggestion):
        return _nested_record(row, result)
    found = result.to_dict()
    return found | {name: cell for name, cell in row.cells.items() if canonical(name) not in found}


def _nested_record(row: Row, result: Result) -> Record:
    if isinstance(result, Suggestion):
        return {**row.cells, "substitutes": result.to_dict()["substitutes"]}
    return {**row.cells, "substitutes": [], "error": str(result)}


def _sheet_record(row: Row, result: Result) -> Record:
    found = result.substitutes if isinstance(result, Suggestion) else []
    confidences = (each.confidence for each in found if each.confidence is not None)
    return {
        **row.cells,
        "substitutes": "; ".join(each.word for each in found),
        "confidences": "; ".join(f"{each:.3f}" for each in confidences),
        "rewritten": found[0].text if found else "",
        "error": "" if isinstance(result, Suggestion) else str(result),
    }
