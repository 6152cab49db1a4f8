"""The subcommands of `dance-museum`."""
