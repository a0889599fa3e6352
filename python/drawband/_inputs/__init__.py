"""What users pass, turned into what the core reads: converted, then aligned by its labels."""
