"""Plans for boards that are partly out of sight, under hidden layers or covers."""
