"""One module for each feature, with a function `score`. `config.features` lists them."""
