"""The config's nested sections, and the kinds of value in them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeVar, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, field_validator

from lexsubcon.config.similarity_methods import METHODS
from lexsubcon.core.errors import LexSubConError
from lexsubcon.core.languages import group_of, language_code


def _spelt_null(value: object) -> object:
    """`--config` hands over nested values as strings."""
    return None if isinstance(value, str) and value.lower() in ("null", "none", "~") else value


T = TypeVar("T")
OrNull = Annotated[T | None, BeforeValidator(_spelt_null)]
Count = Annotated[int, Field(ge=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Name = Annotated[str, Field(min_length=1)]
SiteName = Annotated[Name, Field(coerce_numbers_to_str=True)]  # such as the account 4711
Strategy = Literal["mixup", "gaussian", "dropout", "mask", "keep"]


class Section(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


class Translators(Section):
    en_fr: Name
    fr_en: Name
    fr_es: Name
    es_en: Name
    stand_in: OrNull[Name]


class Models(Section):
    masked_lm: Name
    slot_encoder: Name
    trained_slot: Name
    trained_proposal: Name
    senses: Name
    gloss_encoder: Name
    sentence_encoder: Name
    entailment: Name
    one_pass: Name
    one_pass_words: Name
    translator: Translators
    stand_ins: dict[Name, OrNull[Name]]  # by the name of the model that the hub may refuse


class Pool(Section):
    mode: Literal["mixup", "wide"]
    proposals: Count
    relatives: bool
    strategy: Strategy
    target_share: Share
    noise: Annotated[float, Field(ge=0)]
    dropout: Share
    mix_window: OrNull[Count]


class Candidates(Section):
    count: Count
    most_related: OrNull[Annotated[int, Field(ge=0)]]
    least_proposed: Annotated[int, Field(ge=0)]


class Proposal(Section):
    scale: Literal["probability", "log"]


class Gloss(Section):
    context: Literal["substituted", "original"]


class Validation(Section):
    mode: Literal["exact", "slot"]
    layers: Count
    skip_layers: Annotated[int, Field(ge=0)] | Annotated[float, Field(gt=0, lt=1)]
    target_weight: OrNull[Share]
    slot_depth: Annotated[float, Field(gt=0, le=1)]


class Labels(Section):
    gold: Share
    rarest_gold: OrNull[Share]
    synonym: OrNull[Share]
    other_sense: OrNull[Share]
    wrong: OrNull[Share]


class Finetuning(Section):
    dataset: OrNull[Name]
    back_translations: OrNull[Count]
    epochs: Annotated[int, Field(ge=0)]
    batch_size: Count
    learning_rate: Annotated[float, Field(gt=0)]
    warmup: Annotated[float, Field(ge=0, lt=1)]
    dropout: bool
    labels: Labels
    adapter_rank: OrNull[Count]
    bf16: bool


class Adapters(Section):
    folder: OrNull[Name]
    proposals: Annotated[int, Field(ge=0, le=1000)]
    rank: Count
    epochs: Count
    learning_rate: Annotated[float, Field(gt=0)]
    tuning_share: Annotated[float, Field(ge=0, lt=1)]


class OwnDataset(Section):
    table: OrNull[Name] = None
    sentences: OrNull[Name] = None
    gold: OrNull[Name] = None


class Outside(Section):
    features: dict[str, Name]
    missing: Literal["error", "lowest"]
    candidates: OrNull[Name]
    keep_own: bool


class Variation(Section):
    """How a text is augmented."""

    variants: Annotated[int, Field(ge=1, le=100)] = 3
    rate: Annotated[float, Field(gt=0, le=1)] = 0.1
    min_score: Share = 0.67
    seed: int = 0
    protected: list[str] = []


OffsetUnit = Literal["characters", "utf16", "tokens"]
OFFSET_UNITS: tuple[str, ...] = get_args(OffsetUnit)


class Layout(Section):
    """Where a table has its texts and labels. None finds them by their shape, and '' for none."""

    columns: Annotated[list[Name], Field(min_length=1)] = ["text"]
    spans: OrNull[str] = None
    offsets: OrNull[OffsetUnit] = None
    tags: OrNull[str] = None
    outside: OrNull[Annotated[str, Field(coerce_numbers_to_str=True)]] = None


class Augmentation(Variation, Layout):
    table: Name

    @property
    def variation(self) -> Variation:
        return from_arguments(Variation, dict(self))

    @property
    def layout(self) -> Layout:
        return from_arguments(Layout, dict(self))


class Experiments(Section):
    seeds: Annotated[int, Field(ge=1, le=20)]
    baseline: bool
    folds: Annotated[int, Field(ge=2, le=20)]


class Slurm(Section):
    account: OrNull[SiteName]
    qos: OrNull[SiteName]
    cpu_partition: OrNull[SiteName]
    gpu_partition: OrNull[SiteName]
    gpu_request: Literal["gres", "gpus"]
    gpu_type: OrNull[SiteName]


class Encoder(Section):
    english: Name
    other: Name

    def of(self, language: str) -> str:
        return str(getattr(self, group_of(language)))


class Encoders(Section):
    bert: Encoder
    paraphrase: Encoder
    labse: Encoder
    xlmr: Encoder


Language = Annotated[str, BeforeValidator(language_code)]


class WordSimilarity(Section):
    methods: OrNull[Annotated[list[str], Field(min_length=1)]]
    languages: Annotated[list[Language], Field(min_length=1)]
    encoders: Encoders
    fasttext: dict[Language, Name]
    word2vec: dict[Language, Name]
    elmo: dict[Language, Name]
    simlex: dict[Language, Name]

    @field_validator("methods")
    @classmethod
    def _check_methods(cls, names: list[str] | None) -> list[str] | None:
        for name in names or ():
            require(name, list(METHODS), "config key 'similarity.methods': unknown method")
        return names


S = TypeVar("S", bound=Section)


def from_arguments(section: type[S], arguments: Mapping[str, Any]) -> S:
    """From a command's or a method's arguments. Those that are None keep their defaults."""
    given = {name: arguments.get(name) for name in section.model_fields}
    try:
        return section(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        problem = error.errors()[0]
        raise LexSubConError(
            f"{problem['loc'][0]} is {problem['input']!r}: {problem['msg'].lower()}"
        ) from error


def require(name: str, choices: list[str], problem: str) -> None:
    if name not in choices:
        raise LexSubConError(f"{problem} {name!r}; choose from {', '.join(choices)}")
