"""Each input row again, with its substitutes or its error."""

from collections.abc import Iterable
from itertools import starmap

import pyarrow as pa

from lexsubcon.core.errors import LexSubConError, for_terminal
from lexsubcon.io.user_tables.formats import UserFile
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
        "frequency": pa.float64(),
    }
)
NESTED = pa.schema({"substitutes": pa.list_(SUBSTITUTE), "error": pa.string()})
WARNING = "target_warning"
SHEET = pa.schema(dict.fromkeys(ANSWER_COLUMNS, pa.string()))


def write_answers(answers: Iterable[Answer], source: RowFile, output: UserFile) -> None:
    if output.format == "conll":
        raise LexSubConError(
            f"{output}: CoNLL has no room for substitutes, so write .jsonl or .csv"
        )
    if output.format == "txt":
        check_output(source, output, ())
        write_lines(starmap(for_people, answers), output)
        return
    nested = dict.fromkeys(("jsonl", "json"), _json_record) | {"parquet": _nested_record}
    added, warning = NESTED if output.format in nested else SHEET, _warning_column(source)
    check_output(source, output, added.names)
    record = nested.get(output.format, _sheet_record)
    records = (record(row, result, warning) for row, result in answers)
    write_records(records, source, added.append(pa.field(warning, pa.string())), output)


def _warning_column(source: RowFile) -> str:
    """A user's own column of that name keeps it."""
    name, taken = WARNING, set(map(canonical, source.schema.names))
    while name in taken:
        name += "_"
    return name


def for_people(row: Row, result: Result) -> str:
    if isinstance(result, Suggestion):
        return f"{as_table(result)}\n"
    return for_terminal(f"{row.place}: {result}") + "\n"


def _json_record(row: Row, result: Result, warning: str) -> Record:
    if not isinstance(result, Suggestion):
        return _nested_record(row, result, warning)
    found = result.to_dict()
    del found[WARNING]
    own = {name: cell for name, cell in row.cells.items() if canonical(name) not in found}
    return found | {warning: result.target_warning} | own


def _nested_record(row: Row, result: Result, warning: str) -> Record:
    if isinstance(result, Suggestion):
        substitutes = result.to_dict()["substitutes"]
        return {**row.cells, "substitutes": substitutes, warning: result.target_warning}
    return {**row.cells, "substitutes": [], "error": str(result)}


def _sheet_record(row: Row, result: Result, warning: str) -> Record:
    if not isinstance(result, Suggestion):
        return {**row.cells, "error": str(result)}
    found = result.substitutes
    return {
        **row.cells,
        "substitutes": "; ".join(each.word for each in found),
        "confidences": "; ".join(f"{each.confidence:.3f}" for each in found),
        "rewritten": found[0].text if found and not result.target_warning else "",
        warning: result.target_warning,
    }
