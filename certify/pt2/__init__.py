"""From an exported torch program to gates. It needs no torch.

In reading order:

    archive             a `.pt2` file as a `program`: weights and a straight line of calls
    machine             runs a program, with its `sizes`, assertions and shared memory
    interpreter         runs it on a symbolic graph: `tensors` in, gates and a decision rule out
    operators/          one table for each kind of operator; each is handed the `call`
    symbolic/           runs it on given graphs, with unknown weights
"""
