"""Checking another program's descent: the usual slips, and which of them reproduces its log."""

from engine.slips.log import Log
from engine.slips.program import Program
from engine.slips.records import SLIPS, Slip
from engine.slips.verdict import Verdict, check

__all__ = ["SLIPS", "Log", "Program", "Slip", "Verdict", "check"]
