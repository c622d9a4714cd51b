"""Reading the target in a user's text, and fitting, screening and showing its substitutes."""
