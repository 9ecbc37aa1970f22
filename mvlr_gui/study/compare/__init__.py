"""Why scale: the valley dial, the scaling race, and two runs side by side."""
