"""The self-analysis coach: FUTURE → MOTIVATION → HISTORY → GAP → VISION → REFLECT."""

from graphs.self_analysis.agent import SelfAnalysisAgent
from graphs.self_analysis.rubric import check_rubric
from graphs.self_analysis.state import SelfAnalysisState

__all__ = ["SelfAnalysisAgent", "SelfAnalysisState", "check_rubric"]
