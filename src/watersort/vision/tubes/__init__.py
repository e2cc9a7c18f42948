"""Finds the tubes with OpenCV: view -> families -> canvas -> outline -> matching -> proposals."""
