"""The speed benchmark: `python -m tools.speed`. docs/speed.md has its method and results."""


def show(work: str, ours: str, beside: str = "", ratio: str = "") -> None:
    print(f"| {work} | {ours} | {beside} | {ratio} |", flush=True)


def duration(seconds: float) -> str:
    return f"{1000 * seconds:.3g} ms" if seconds < 0.9995 else f"{seconds:.3g} s"
