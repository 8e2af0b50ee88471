import os


def calm_libraries() -> None:
    """Before any model library is imported, by the settings or by a command that has none."""
    # Documents stay home: model libraries may download, and nothing else.
    os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
    # Idle maths threads would spin, and take the cores that serve analysts.
    os.environ.setdefault("OMP_WAIT_POLICY", "PASSIVE")
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
