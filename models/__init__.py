"""The bundled models and their training data."""
