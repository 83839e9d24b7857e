"""Depths, and the regions and locations that they define."""
