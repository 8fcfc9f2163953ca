"""The figures as Markdown, ready for docs/speed.md."""

from collections.abc import Iterable, Sequence

from benchmarks.speed.features import FEATURES
from benchmarks.speed.targets import TARGETS, Figures

Columns = Sequence[tuple[str, int]]  # each a door and a number of rows


def targets(figures: Figures) -> str:
    return _table("Targets", ["Work", "Target", "Measured", "Outcome"], (each.row(figures) for each in TARGETS))


def races(figures: Figures) -> str:
    header, lines = ["Work", "Rows", "Against", "Its run", "Ours", "Times as fast", "Worst round", "Rounds"], []
    for (feature, rows, rival), race in figures.races.items():
        ratios = f"{race.times_faster:.2f}", f"{min(race.ratios):.2f}", len(race.ratios)
        lines.append([feature, f"{rows:,}" if rows else "–", rival, race.rival, race.ours, *ratios])
    return _table("Races", header, lines)


def features(figures: Figures, names: Sequence[str], columns: Columns) -> str:
    largest, lines = max(rows for _, rows in columns), []
    for name in names:
        most = FEATURES[name].most_rows
        cells = [figures.timings.get((name, min(rows, most), door), "–") for door, rows in columns]
        lines.append([f"{name} (up to {most:,} rows)" if 0 < most < largest else name, *cells])
    return _table("Features, by door and rows", ["Feature", *(f"{door}, {rows:,}" for door, rows in columns)], lines)


def _table(heading: str, header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    first, *rest = (f"| {' | '.join(map(str, cells))} |" for cells in (header, *rows))
    return "\n".join([f"\n### {heading}\n", first, f"{'|---' * len(header)}|", *rest])
