"""Export files: finding them in folders and archives, and choosing a reader by content."""
