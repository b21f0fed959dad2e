"""Draws the README's chart."""

from html import escape

WIDTH, LEFT, LONGEST, ROW = 640, 130, 300, 24


def draw(title: str, groups: dict[str, list[tuple[str, float, str]]]) -> str:
    """Each bar has a name, its milliseconds and a remark. The first of a group is ours."""
    y, parts = ROW, [f'<text x="12" y="{ROW}" font-size="15">{escape(title)}</text>']
    slowest = max(bar[1] for bars in groups.values() for bar in bars)
    for heading, bars in groups.items():
        y += ROW + 10
        parts.append(f'<text x="12" y="{y}" font-weight="bold">{escape(heading)}</text>')
        for number, (name, milliseconds, remark) in enumerate(bars):
            y += ROW
            length, colour = LONGEST * milliseconds / slowest, "#9aa4ae" if number else "#0969da"
            parts += [
                f'<text x="12" y="{y}">{escape(name)}</text>',
                f'<rect x="{LEFT}" y="{y - 14}" width="{length:.1f}" height="18" fill="{colour}"/>',
                f'<text x="{LEFT + length + 8:.0f}" y="{y}">{milliseconds:.1f} ms{escape(remark)}</text>',
            ]
    frame = f'width="{WIDTH}" height="{y + 18}" font-family="sans-serif" font-size="13" fill="#1f2328"'
    background = '<rect width="100%" height="100%" rx="6" fill="#fff"/>'
    return "\n".join([f'<svg xmlns="http://www.w3.org/2000/svg" {frame}>', background, *parts, "</svg>\n"])
