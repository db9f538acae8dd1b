"""The bridge to live torch modules."""
