"""Many vectors as bytes, which are searched several times as fast as floats."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from lexsubcon.core.vectors import Floats
from lexsubcon.io.prepared import code_version, prepared
from lexsubcon.models.int8.session import Session

ZERO = 128
BASE = 64  # a query is two digits of this base, as products with 8 bits overflow on some CPUs


@dataclass(frozen=True)
class Vectors:
    """The products are whole numbers, so a row's is the same among any others."""

    codes: NDArray[np.uint8]
    steps: Floats

    @classmethod
    def of(cls, rows: Floats) -> Self:
        steps = np.maximum(np.abs(rows).max(1), 1e-12) / (255 - ZERO)
        return cls((np.rint(rows / steps[:, None]) + ZERO).astype(np.uint8), steps)

    def floats(self) -> Floats:
        rows: Floats = (self.codes - np.float32(ZERO)) * self.steps[:, None]
        return rows

    def dots(self, query: Floats) -> Floats:
        products: Floats = self.dots_with_each(query[None])[0]
        return products

    def dots_with_each(self, queries: Floats) -> Floats:
        """As [query, row]. Eight queries take hardly longer than one."""
        steps = np.maximum(np.abs(queries).max(1, keepdims=True), 1e-12, dtype=np.float64)
        steps /= BASE * (BASE - 1)
        digits = np.vstack(np.divmod(np.rint(queries / steps.astype(queries.dtype)), BASE))
        found = _product().opened()(codes=self.codes, digits=digits.T.astype(np.int8, order="C"))
        products: Floats = found.astype(np.float32)
        for own, step in zip(products, steps, strict=True):
            own *= self.steps * np.float32(step[0])
        return products

    def __getitem__(self, rows: Any) -> Self:
        return type(self)(self.codes[rows], self.steps[rows])

    def __add__(self, other: Self) -> Self:
        return type(self)(
            np.vstack([self.codes, other.codes]), np.hstack([self.steps, other.steps])
        )


@cache
def _product() -> Session:
    def write(folder: Path) -> None:
        import onnx  # slow to import

        graph = f"""
            <ir_version: 10, opset_import: ["" : 20]>
            product (uint8[N, D] codes, int8[D, Q] digits) => (int32[H, N] products)
            <uint8 zero = {{{ZERO}}}, int32 base = {{{BASE}}}> {{
                by_row = MatMulInteger(codes, digits, zero)
                by_digit = Transpose(by_row)
                high, low = Split<num_outputs = 2>(by_digit)
                raised = Mul(high, base)
                products = Add(raised, low)
            }}
        """
        onnx.save_model(onnx.parser.parse_model(graph), folder / "model.onnx")

    return Session(prepared("product", code_version(__file__), write) / "model.onnx", waits=False)
