"""Pixels for a layout: theme and canvas -> glassware and signs -> views -> painter -> bands."""
