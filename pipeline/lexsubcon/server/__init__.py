"""`lexsubcon serve`: the library over HTTP, and the editor."""
