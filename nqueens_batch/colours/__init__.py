"""Method `colours`."""
