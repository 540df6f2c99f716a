"""Drives real programs under Xvfb and records them with exact labels."""
