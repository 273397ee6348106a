"""The papers' settings and tables: what to run for each cell, and our figure beside theirs."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from patchface.errors import InputError
from patchface.evaluation import printed
from patchface.evaluation.catalogue import BLOCK_SIDES, PROTOCOLS
from patchface.evaluation.protocols import Protocol
from patchface.evaluation.results import Result
from patchface.evaluation.tables import markdown
from patchface.lre.params import IN_THE_WILD

LRE_FAMILY = ("lre", "boosted-lre", "adaptive-lre")
PROJECTING = ("nn", "nfl", "lrc", "src", "mct")
SWEEP = (25, 50, 100, 200, 400)


@dataclass(frozen=True)
class Job:
    protocol: Protocol
    method: str
    params: dict[str, Any]

    def at_dimensions(self, dimensions: int) -> "Job":
        """Least squares needs fewer images than dimensions, so at 25 Yale B enrols only 20."""
        fewer = dimensions == 25 and self.protocol == PROTOCOLS["yaleb-30"]
        protocol = replace(self.protocol, enrol=20) if fewer else self.protocol
        # These methods' default features have no number of dimensions to vary.
        projection = {"projection": "pca"} if self.method in PROJECTING else {}
        return Job(protocol, self.method, projection | self.params | {"dimensions": dimensions})

    def gave(self, result: Result) -> bool:
        return (self.protocol.name, self.method, self.params) == (
            result.protocol,
            result.method,
            result.params,
        )


def paper_params(protocol: str, method: str) -> dict[str, Any]:
    """Where the papers' settings for a protocol are not the method's defaults."""
    small = protocol.startswith("lfwa")
    if method in LRE_FAMILY and small:
        return dict(IN_THE_WILD)
    if method not in PROJECTING:
        return {}
    if protocol == "usps":
        return {"features": "pixels", "projection": "none"}
    eigenfaces = {"features": "pixels", "projection": "pca", "dimensions": 300}
    return eigenfaces | ({"side": 32} if small else {})


@dataclass(frozen=True)
class Column:
    heading: str
    protocol: str
    probes: str = "all"
    dimensions: int | None = None


@dataclass(frozen=True)
class Table:
    title: str
    columns: list[Column]
    rows: printed.Rows

    def jobs(self, row: str) -> list[Job]:
        """One for each column that the paper fills."""
        return [_job(row, column) for column in self.columns[: len(self.rows[row])]]

    def render(self, results: Sequence[Result]) -> str:
        """Each cell is ours, then the paper's in brackets. Rows that were not run are left out."""
        lines = []
        for row, theirs in self.rows.items():
            found = [next(filter(job.gave, results), None) for job in self.jobs(row)]
            cells = [
                f"{result.sets[column.probes].full['rank1'] if result else 'not run'}"
                + (f" ({figure})" if figure else "")
                for result, column, figure in zip(found, self.columns, theirs, strict=False)
            ]
            counts = [str(len(result.seeds)) for result in found if result]
            if counts:
                seeds = ", ".join(counts if len(set(counts)) > 1 else counts[:1])
                lines.append([row, *cells, *[""] * (len(self.columns) - len(cells)), seeds])
        return markdown(["Method", *(column.heading for column in self.columns), "Seeds"], lines)


def _job(row: str, column: Column) -> Job:
    method, _, variant = row.partition(" ")
    params = paper_params(column.protocol, method)
    match variant:
        case "default":
            params = {}
        case "printed":
            params["gfc_scale"] = "printed"
        case "random":  # Tables 2 and 3 give it 400 dimensions, and the sweeps set their own.
            params |= {"projection": "random", "dimensions": 400}
        case "lda":
            params["projection"] = "lda"
    job = Job(PROTOCOLS[column.protocol], method, params)
    # The paper lists whole patches under 200 dimensions.
    if column.dimensions is None or (method in LRE_FAMILY and column.dimensions == 200):
        return job
    return job.at_dimensions(column.dimensions)


def _sweep(protocol: str) -> list[Column]:
    return [Column(f"{dimensions}-D", protocol, dimensions=dimensions) for dimensions in SWEEP]


TABLES = {
    "lre-1": Table("LRE Table 1: Yale B", _sweep("yaleb-30"), printed.LRE_1),
    "lre-2": Table(
        "LRE Table 2: Yale B under noise blocks",
        [Column(f"s = {side}", "yaleb-blocks", str(side)) for side in BLOCK_SIDES],
        printed.LRE_2,
    ),
    "lre-3": Table(
        "LRE Table 3: AR, with expressions and disguises",
        [Column(name.title(), "ar-disguise", name) for name in PROTOCOLS["ar-disguise"].conditions],
        printed.LRE_3,
    ),
    "lre-4": Table("LRE Table 4: AR, split at random", _sweep("ar-13"), printed.LRE_4),
    "lre-6": Table(
        "LRE Table 6: LFW",
        [Column(f"{count} enrolled", f"lfwa-{count}") for count in (2, 3, 4, 5)],
        printed.LRE_6,
    ),
    "mct-1": Table(
        "MCT Table 1: faces",
        [Column("AR", "ar-visits"), Column("Yale B", "yaleb-20"), Column("LFW", "lfwa-5-2")],
        printed.MCT_1,
    ),
    "mct-2": Table("MCT Table 2: USPS digits", [Column("USPS", "usps")], printed.MCT_2),
}


def find_tables(names: Sequence[str]) -> list[Table]:
    if unknown := [name for name in names if name not in (*TABLES, "all")]:
        raise InputError(
            "unknown_table", f"There is no table {unknown[0]!r}. Use all, {', '.join(TABLES)}."
        )
    return [table for name, table in TABLES.items() if name in names or "all" in names]


def table_jobs(tables: Sequence[Table], methods: Sequence[str] = ()) -> list[Job]:
    """What fills these tables, or just these methods' rows. Cells that share a run get one."""
    jobs: list[Job] = []
    for job in (job for table in tables for row in table.rows for job in table.jobs(row)):
        if job not in jobs and (job.method in methods or not methods):
            jobs.append(job)
    return jobs
