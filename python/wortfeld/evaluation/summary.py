"""An evaluation as a table."""

from typing import Any

from wortfeld.io.tables.table import Table


def as_table(report: dict[str, Any]) -> Table:
    if "ari" in report:
        rows = [(name, report[name], *_ends(ends)) for name, ends in report["intervals"].items()]
        others = (name for name in report if name not in ("intervals", *report["intervals"]))
        rows += [(name, report[name], None, None) for name in others]
        return Table.from_rows(("measure", "value", "low", "high"), map(_rounded, rows))
    rows = [
        (
            part,
            found["rho"],
            *_ends(found["interval"]),
            found["p"],
            found["items"],
            found["coverage"],
        )
        for part, found in report.items()
    ]
    rows += [
        (
            f"{part} gain",
            test["difference"],
            *_ends(test["interval"]),
            test["p"],
            test["items"],
            None,
        )
        for part, found in report.items()
        if (test := found.get("against"))
    ]
    return Table.from_rows(
        ("part", "rho", "low", "high", "p", "items", "coverage"), map(_rounded, rows)
    )


def _ends(interval: list[float] | None) -> list[Any]:
    return interval or [None, None]


def _rounded(row: tuple[Any, ...]) -> list[Any]:
    return [float(f"{value:.3g}") if isinstance(value, float) else value for value in row]
