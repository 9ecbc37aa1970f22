"""A first look at the table, before any model."""
