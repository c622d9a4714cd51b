"""One module for each file in rules/, with a function for each rule."""
