"""The library's entry points, and the user's cache behind them."""
