"""Tells whether two screens are the same screen: pairs from real apps, training and scoring."""
