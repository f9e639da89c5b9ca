"""What `grader package` writes. Each target gives a set of files, and `saving` writes them."""
