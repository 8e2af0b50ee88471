from collections.abc import Callable

# Called now and then with the share of the work that is done.
Progress = Callable[[float], None]


def unobserved(fraction: float) -> None:
    pass


def share(progress: Progress, start: float, end: float) -> Progress:
    """Progress for a part of the work."""
    return lambda fraction: progress(start + fraction * (end - start))
