"""Cross-validation without reading the rows once for each fold."""
