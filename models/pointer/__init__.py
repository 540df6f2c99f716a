"""Training and evaluation of the pointer detector."""
