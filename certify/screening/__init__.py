"""What an architecture, or a model, cannot compute."""
