"""One module per score, each with a `score` function. `registry` lists them."""
