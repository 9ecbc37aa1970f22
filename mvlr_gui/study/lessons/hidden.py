"""What a lesson's step can keep from view."""

from typing import Literal, TypeAlias

Hidden: TypeAlias = Literal[
    "status", "tables", "readouts", "optimum", "statistics", "scaling", "descent", "cell"
]
HIDDEN: dict[Hidden, str] = {
    "status": "The equation and messages",
    "tables": "Tables of results",
    "readouts": "Readouts under the pointer",
    "optimum": "The optimum",
    "statistics": "Errors, t, p and VIF",
    "scaling": "Scaled units",
    "descent": "Descent’s controls",
    "cell": "The mark on the cell",
}
