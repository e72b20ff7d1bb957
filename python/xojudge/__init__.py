"""Judges tic-tac-toe positions and games in bulk.

>>> import xojudge
>>> verdicts = xojudge.judge([[1, 1, 1, -1, -1, 0, 0, 0, 0]])
>>> xojudge.Verdict(verdicts[0]).name
'X_WINS'
"""

from ._native import VERSION as __version__

__all__ = [
    "Analysis",
    "Replay",
    "Tactics",
    "Verdict",
    "__version__",
    "analyse",
    "edge_cases",
    "judge",
    "judge_complete",
    "read",
    "replay",
    "tactics",
]


def __getattr__(name: str) -> object:
    # The command starts in this package too, and importing NumPy would take longer than most of its runs.
    if name not in __all__:
        raise AttributeError(f"module 'xojudge' has no attribute {name!r}")
    from . import _api

    return getattr(_api, name)


def __dir__() -> list[str]:
    return __all__
