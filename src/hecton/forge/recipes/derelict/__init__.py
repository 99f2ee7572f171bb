"""The wreck's hull and its paint, what its breaches lay bare, and what is in its hold."""
