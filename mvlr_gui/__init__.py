"""MVLR Lab: the window and the command line around the engine."""

__version__ = "2.0.1"
