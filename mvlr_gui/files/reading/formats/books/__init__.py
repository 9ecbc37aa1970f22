"""One reader for each kind of workbook. All give a `Sheet`."""
