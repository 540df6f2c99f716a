"""The queue in Redis, and the store of recordings and their results."""
