"""The page of figures, made from stored results."""
