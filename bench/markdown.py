"""Prints tables a row at a time, so that a long run can be watched."""


def heading(title: str, explanation: str, *columns: str) -> None:
    print(f"\n### {title}\n\n{explanation}\n")
    row(*columns)
    print("|---" * len(columns) + "|")


def row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def number(value: float) -> str:
    """At least two significant digits, and never an exponent."""
    return f"{value:,.{0 if value >= 100 else 1 if value >= 10 else 2}f}"


def milliseconds(seconds: float) -> str:
    return number(1000 * seconds)


def size(byte_count: int) -> str:
    if byte_count < 10**6:
        return f"{byte_count / 1000:.0f} KB"
    return f"{byte_count / 10**6:,.{1 if byte_count < 10**7 else 0}f} MB"
