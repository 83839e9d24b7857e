"""Robust fits of lines and hyperplanes."""
