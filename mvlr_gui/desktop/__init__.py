"""How MVLR Lab meets the operating system: its icon, its menu entry, and what it needs to start."""

NAME = "MVLR Lab"
APP_ID = "mvlr-lab"
SUMMARY = "Watch multivariate linear regression work"
PROJECT_KIND = "MVLR Lab project"
PROJECT_MIME_TYPE = "application/x-mvlr-project"
