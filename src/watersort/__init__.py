"""Read a Water Sort screenshot, plan the fewest pours, and draw them."""
