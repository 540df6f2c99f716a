"""The text detector and the quick recognizer, both distilled from PP-OCR."""
