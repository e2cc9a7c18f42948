"""Trains the reader's models on generated pictures. `cells`, `objects` and `verdict` are each a command.

The verdict is fitted last, since it runs both networks.
"""
