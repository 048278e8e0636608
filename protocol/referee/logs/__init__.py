"""Checking a log: which state goes with which prompt, which answer with which reaction, and what was found."""
