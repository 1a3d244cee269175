"""The three networks, their inputs, model files and devices."""
