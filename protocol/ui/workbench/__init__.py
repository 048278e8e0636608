"""The set designer's workbench: a shelf of sets, and one view for each question about them."""

from protocol.ui.workbench.bench import Workbench
from protocol.ui.workbench.report import Report

__all__ = ["Report", "Workbench"]
