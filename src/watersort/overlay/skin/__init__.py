"""A game's skin, learnt from one screenshot, so that any position can be drawn in the game's own tubes."""
