"""One module for each way to write a document or a scene. `explanation.FORMATS` is their table."""
