"""Chooses what runs an encoder."""

from pathlib import Path

from lexsubcon.models.int8.encoder import Int8Encoder
from lexsubcon.models.int8.prepared_model import PreparedModel
from lexsubcon.models.sequences import Encoder


def open_encoder(
    folder: Path,
    device: str,
    precision: str,
    *,
    predicts: bool = False,
    adapter: Path | None = None,
    skip_layers: int = 0,
) -> Encoder:
    """One that `predicts` is a masked LM. The model's last `skip_layers` layers are cut off."""
    if precision == "int8":
        kind = "masked_lm" if predicts else "encoder"
        return Int8Encoder(PreparedModel(kind, folder, adapter, skip_layers))

    from lexsubcon.models.floating import TorchEncoder  # loads torch

    return TorchEncoder(folder, device, precision, predicts, adapter, skip_layers)
