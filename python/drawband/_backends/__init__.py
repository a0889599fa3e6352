"""Runs a declared statistic on other containers. Nothing here knows a statistic by name."""
