"""One module for each way to write a document. `explanation.FORMATS` is their table."""
