"""Long tables: their columns, and the two forms in which the core arranges their rows."""
