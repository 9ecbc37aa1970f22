"""How the engine stays accurate and quick. None of it is needed to follow the descent."""
