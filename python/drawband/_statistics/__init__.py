"""The public functions. Each is written for plain arrays, and declared once for all the rest."""
