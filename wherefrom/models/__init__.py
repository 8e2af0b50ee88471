"""Finding and loading a model, and calling an LLM."""
