"""Real graphs: those of a family, and those of users.

`simple` holds the type, and `build` makes G_N(θ). A user's graph goes through `read`: a format's
module gives it `raw`, `label_files` adds attributes, and `features` picks its features.
`labelled` reads a whole data set.
"""
