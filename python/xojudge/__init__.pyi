from ._api import Analysis, Verdict, analyse, judge, judge_complete, read

__all__ = ["Analysis", "Verdict", "__version__", "analyse", "judge", "judge_complete", "read"]
__version__: str
