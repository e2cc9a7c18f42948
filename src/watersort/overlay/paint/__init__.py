"""Pixels for a layout: theme, liquids, lettering and canvas -> glassware -> painter -> bands."""
