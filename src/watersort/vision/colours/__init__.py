"""Says which cells hold the same liquid: samples -> clusters."""
