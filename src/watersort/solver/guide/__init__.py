"""Leading a player through one level: what is known of it, where they are, and what to do next."""
