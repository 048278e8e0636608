"""A prompt and its board as a question that the rules can judge answers to, and what leaves a verdict unknown."""
