"""Code that `make protos` generates from protos/screentell/v1."""
