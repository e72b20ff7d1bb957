from ._api import Analysis, Replay, Tactics, Verdict, analyse, edge_cases, judge, judge_complete, read, replay, tactics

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
__version__: str
