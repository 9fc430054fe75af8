"""Draws docs/speed.svg from the first table of docs/performance.md: python -m bench.chart"""

import math
import re
from html import escape
from pathlib import Path

DOCS = Path(__file__).resolve().parent.parent / "docs"
LABEL_WIDTH, DECADE_WIDTH, ROW_HEIGHT, MARGIN = 330, 150, 26, 28
TICKS = (1, 3, 10, 30, 100, 300)


def ratios_to_spark(page: str) -> list[tuple[str, float]]:
    summary = re.search(r"^\|.*?\n\n", page, re.MULTILINE | re.DOTALL)
    rows = [line.split("|") for line in summary[0].splitlines()] if summary else []
    found = [(row[1], re.match(r" \**([\d.,]+)x Spark", row[3])) for row in rows if len(row) > 3]
    return [(work.strip().replace("`", ""), float(ratio[1].replace(",", ""))) for work, ratio in found if ratio]


def position(ratio: float) -> float:
    return round(LABEL_WIDTH + DECADE_WIDTH * math.log10(ratio), 1)


def draw(bars: list[tuple[str, float]]) -> str:
    bottom = MARGIN + ROW_HEIGHT * len(bars)
    width = position(max(TICKS[-1], *(ratio for _, ratio in bars))) + 2 * MARGIN
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + MARGIN}" font-family="sans-serif"'
        ' font-size="13" fill="#333">',
        '<rect width="100%" height="100%" fill="white"/>',
        f'<text x="{LABEL_WIDTH}" y="18" font-weight="bold">Times faster than Spark Thrift Server (log scale)</text>',
    ]
    for tick in TICKS:
        parts.append(f'<path d="M{position(tick)} {MARGIN}V{bottom}" stroke="#ddd"/>')
        parts.append(f'<text x="{position(tick)}" y="{bottom + 16}" text-anchor="middle">{tick}x</text>')
    for row, (work, ratio) in enumerate(bars):
        top, end = MARGIN + ROW_HEIGHT * row + 4, position(ratio)
        parts.append(f'<text x="{LABEL_WIDTH - 8}" y="{top + 13}" text-anchor="end">{escape(work)}</text>')
        parts.append(f'<path d="M{LABEL_WIDTH} {top}H{end}v18H{LABEL_WIDTH}z" fill="#d98e04"/>')
        parts.append(f'<text x="{end + 6:g}" y="{top + 13}">{ratio:g}x</text>')
    return "\n".join([*parts, "</svg>\n"])


if __name__ == "__main__":
    (DOCS / "speed.svg").write_text(draw(ratios_to_spark((DOCS / "performance.md").read_text())))
