"""The helper calls made for a study, and what they found."""

from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import helpers
from helpers.stats.results import as_text
from helpers.stats.results.families import correction_of
from helpers.stats.results.wording import listing, p_text
from helpers.template.prepared import Prepared

NUMBERS = ["estimate", "low", "high", "pvalue"]
MOST_LISTED = 5


class Written(NamedTuple):
    """An argument, and the code that makes it."""

    code: str
    value: Any

    def __repr__(self) -> str:
        return self.code


class Effects(NamedTuple):
    """What the figure shows beside the data: a row for each effect, and the value that means none."""

    name: str
    table: pd.DataFrame
    null: float = 0


def numbers_of(tests: dict[str, Any]) -> pd.DataFrame:
    lines = [[getattr(test, number) for number in NUMBERS] for test in tests.values()]
    return pd.DataFrame(lines, list(tests), NUMBERS, float)


@dataclass(repr=False)
class Analysis:
    """`calls` is code that repeats the analysis on `rows.data`, and `details` is the main helper's result."""

    rows: Prepared
    seed: int
    calls: list[str] = field(default_factory=list)
    sentences: list[str] = field(default_factory=list)
    details: Any = None
    table: pd.DataFrame = field(default_factory=pd.DataFrame)
    pvalue: float = np.nan
    effects: Effects | None = None
    band: pd.DataFrame | None = None  # A line and its interval, indexed by x.
    heights: Any = None  # Each row's value about that line, with the other columns held equal.
    parts: list["Analysis"] = field(default_factory=list)

    @property
    def report(self) -> str:
        if self.parts:
            return "\n\n".join([*(part.report for part in self.parts), *self.sentences])
        return " ".join([*self.sentences, self.rows.account])

    def __repr__(self) -> str:
        return self.report

    def _repr_html_(self) -> str:
        return "".join(f"<p>{as_text(paragraph)}</p>" for paragraph in self.report.split("\n\n"))

    @property
    def data(self) -> Written:
        return Written("data", self.rows.data)

    def call(
        self, helper: Any, *arguments: object, kept_as: str = "", is_told: bool = True, **options: Any
    ) -> Any:
        """Call a helper, note the call, and add its sentence to the report."""
        options = {
            name: v for name, v in options.items() if v not in (None, "two-sided") or name == "correction"
        }
        if helper is not helpers.prevalence:
            options["seed"] = self.seed
        result = helper(*(a.value if isinstance(a, Written) else a for a in arguments), **options)
        written = ", ".join([*map(repr, arguments), *(f"{name}={v!r}" for name, v in options.items())])
        self.calls.append(f"{kept_as}{' = ' * bool(kept_as)}{helper.__name__}({written})")
        self.sentences += [result.sentence] if is_told else []
        return result

    def found(self, test: Any, name: str, label: str = "", null: float = 0) -> None:
        """Take one test as the main result."""
        self.details, self.pvalue, self.table = test, test.pvalue, numbers_of({label or name: test})
        if test.estimate is not None:
            self.show(name, self.table.set_axis([label]), null)

    def show(self, name: str, table: pd.DataFrame, null: float = 0) -> None:
        """Choose the effects to draw. They and the table take the unit of the paragraph."""
        rows, study = self.rows, self.rows.study
        if study.measure in ("mean", "median") and (unit := rows.unit(study.question != "benchmark")):
            name, null = f"{name} ({unit})", rows.factor * null
            table, self.table = (
                t.assign(**(rows.factor * t[NUMBERS[:3]]), unit=unit) for t in (table, self.table)
            )
        self.effects = Effects(name, table, null)

    def correct(self, pvalues: "pd.Series[float]", things: str) -> "pd.Series[float]":
        if correction := self.rows.study.correction:
            self.calls.append(f"adjust_pvalues({pvalues.tolist()}, {correction!r})")
            pvalues = pd.Series(helpers.adjust_pvalues(pvalues, correction))
        told = pvalues if len(pvalues) <= MOST_LISTED else pvalues[pvalues <= 0.05]
        each = [f"{p_text(p)} for {name}" for name, p in told.items()]
        if len(told) < len(pvalues):
            each.append(f"p > 0.05 for {'the rest' if each else 'all'}")
        opening = f"With {correction_of(correction)} for the {len(pvalues)} {things}"
        self.sentences.append(f"{opening}, the tests gave {listing(each)}.")
        return pvalues
