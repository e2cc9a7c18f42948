"""Hidden layers: plans that uncover one, and the guide that remembers them."""
