"""The set designer's workbench: a shelf of sets, and one view for each question about them."""

from protocol.ui.workbench.bench import Workbench

__all__ = ["Workbench"]
