"""Lookups for word similarity: which methods can run, and which rule gives each measure."""

from pathlib import Path

from lexsubcon.config.similarity_methods import ENCODERS, METHODS
from lexsubcon.core.errors import LexSubConError
from lexsubcon.io.manifest import DataFile, read_manifest
from lexsubcon.similarity.data_files import advice
from lexsubcon.workflow.planning import downloads
from lexsubcon.workflow.planning.lookups import LargeFile, code
from lexsubcon.workflow.planning.runs import Made, Run


def measured_by(run: Run, source: str, language: str) -> Made | str:
    """The rule that measures one language's pairs by this source, or why none can."""

    def measure(rule: str, module: str, languages: list[str], **options: str) -> Made:
        function = code(f"similarity.{module}.measure")
        return run.made_by(rule, measure=function, languages=languages, options=options)

    if source == "counts":
        return measure("pair_lookup", "count_centroids", list(run.languages))
    if source in ENCODERS:
        # One job for all the languages of a model, as loading it takes much of the time.
        model_of = getattr(run.config.similarity.encoders, source).of
        alike = [each for each in run.languages if model_of(each) == model_of(language)]
        return measure("pair_encoding", "transformer", alike, model=model_of(language))
    if source == "overlaps":
        if language != "en":
            return "substitutes and senses are for English only"
        return run.made_by("overlaps")
    name = getattr(run.config.similarity, source).get(language)
    # Links stay as they are named: the suffix says how a file is read.
    path = name and str(Path(name).expanduser().absolute())
    bundled = run.languages[language]
    if source == "simlex" and (file := DataFile(path=path) if path else bundled.simlex):
        layout = "table" if path else bundled.simlex_format
        return run.made_by("simlex", language=language, file=file, layout=layout)
    if not path:
        return advice(source, language)
    if source == "elmo":
        return measure("pair_encoding", "elmo_cosines", [language], elmo=path)
    return measure("pair_lookup", "vector_files", [language], kind=source, path=path)


def pair_files(run: Run) -> list[Made | Path]:
    return downloads.data_files(run, (each.pairs for each in run.languages.values()))


def transformer(run: Run) -> list[Made]:
    """Its role is its own name."""
    name = run.details["options"].get("model")
    return [downloads.model(run, name, name)] if name else []


def users_model(run: Run) -> LargeFile | None:
    """The file of word vectors, or ELMo's folder."""
    options = run.details["options"]
    name = options.get("path") or options.get("elmo")
    return LargeFile(name) if name else None


def unavailable(run: Run) -> dict[str, dict[str, str]]:
    """For each method that was asked for, why it can't run in some languages."""

    def lacking(method: str, language: str) -> str:
        found = (measured_by(run, source, language) for source in METHODS[method].sources)
        return "; ".join(each for each in found if isinstance(each, str))

    reasons = {
        method: {language: why for language in run.languages if (why := lacking(method, language))}
        for method in _asked(run)
    }
    return {method: why for method, why in reasons.items() if why}


def method_scores(run: Run) -> dict[str, Made]:
    """Each method that can run in some language."""
    reasons, methods = unavailable(run), {}
    for method in _asked(run):
        if languages := [each for each in run.languages if each not in reasons.get(method, ())]:
            methods[method] = run.made_by("similarity_method", method=method, languages=languages)
    if not methods:
        why = next(reason for each in reasons.values() for reason in each.values())
        raise LexSubConError(f"none of the config key 'similarity.methods' can run: {why}")
    return methods


def measures(run: Run) -> dict[str, list[Made]]:
    """One method's tables, by source."""

    def tables(source: str) -> list[Made]:
        found = (measured_by(run, source, language) for language in run.details["languages"])
        return list({each.run.identity: each for each in found if isinstance(each, Made)}.values())

    return {source: tables(source) for source in METHODS[run.details["method"]].sources}


def _asked(run: Run) -> list[str]:
    usual = read_manifest().similarity[run.name].methods
    return run.config.similarity.methods or usual or list(METHODS)


def methods_with_simlex(run: Run) -> list[str]:
    return [method for method in method_scores(run) if "simlex" in METHODS[method].sources]
