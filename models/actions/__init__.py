"""Training of the temporal model, and evaluation of whole narrations."""
