"""The `lexsubcon` command. `main` starts it, and each subcommand has a module."""
