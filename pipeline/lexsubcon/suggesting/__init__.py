"""Substitutes for a user's own text: finding the target, and making the answers fit."""
