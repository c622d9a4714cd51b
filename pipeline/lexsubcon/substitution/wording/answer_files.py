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
    nested = dict.fromkeys(("jsonl", "json"), json_record) | {"parquet": _nested_record}
    added = NESTED if output.format in nested else SHEET
    check_output(source, output, added.names)
    write_records(starmap(nested.get(output.format, _sheet_record), answers), source, added, output)


def for_people(row: Row, result: Result) -> str:
    if isinstance(result, Suggestion):
        return f"{as_table(result)}\n"
    return for_terminal(f"{row.place}: {result}") + "\n"


def json_record(row: Row, result: Result) -> Record:
    if not isinstance(result, Suggestion):
        return _nested_record(row, result)
    found = result.to_dict()
    if any(canonical(name) == "target_warning" for name in row.cells):
        del found["target_warning"]  # the user's column had that name first
    return found | {name: cell for name, cell in row.cells.items() if canonical(name) not in found}


def _nested_record(row: Row, result: Result) -> Record:
    if isinstance(result, Suggestion):
        return {**row.cells, "substitutes": result.to_dict()["substitutes"]}
    return {**row.cells, "substitutes": [], "error": str(result)}


def _sheet_record(row: Row, result: Result) -> Record:
    found = result.substitutes if isinstance(result, Suggestion) else []
    return {
        **row.cells,
        "substitutes": "; ".join(each.word for each in found),
        "confidences": "; ".join(f"{each.confidence:.3f}" for each in found),
        "rewritten": found[0].text if found else "",
        "error": "" if isinstance(result, Suggestion) else str(result),
    }
