"""The paper's tables, and weight tuning."""
