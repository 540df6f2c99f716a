"""Take jobs from the queue, run the models on them, and deliver the results."""
