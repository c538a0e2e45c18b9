"""Numbers as people read them."""


def number(value: float, decimals: int = 0) -> str:
    """At most `decimals` places, and never a minus before 0."""
    text = f"{round(value, decimals) + 0:,.{decimals}f}"
    return text.rstrip("0").rstrip(".") if decimals else text


def counted(count: float, noun: str) -> str:
    return f"{number(count)} {noun}{'' if count == 1 else 's'}"
