"""What users get back: immutable records that index, print, tabulate and pickle."""
