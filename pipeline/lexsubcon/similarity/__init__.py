"""Graded word similarity in context (SemEval-2020 task 3)."""
