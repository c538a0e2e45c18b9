"""The little Markdown that the generated pages need."""

from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(cells: Sequence[object]) -> str:
        texts = ("" if cell is None else str(cell).replace("|", r"\|") for cell in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join([line(header), "|" + "---|" * len(header), *map(line, rows)])


def code(*names: str | None) -> str:
    return ", ".join(f"`{name}`" for name in dict.fromkeys(names) if name)


def blocks(*parts: str) -> str:
    return "\n\n".join(part.strip() for part in parts if part)
