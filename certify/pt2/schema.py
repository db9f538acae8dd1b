"""The parts of torch's export schema, version 8, that are read. Other keys are skipped.

Torch writes a union as an object with one key, so each member is an optional field here.
"""

from msgspec import Struct


class Formula(Struct):
    expr_str: str


class Length(Struct):
    as_int: int | None = None
    as_expr: Formula | None = None


class Integer(Struct):
    as_int: int


class TensorMeta(Struct):
    dtype: int
    sizes: list[Length]


class Layout(TensorMeta):
    strides: list[Integer]
    storage_offset: Integer


class Reference(Struct):
    name: str


class Argument(Struct):
    as_tensor: Reference | None = None
    as_tensors: list[Reference] | None = None
    as_name: str | None = None
    as_bool: bool | None = None
    as_int: int | None = None
    as_ints: list[int] | None = None
    as_float: float | str | None = None
    """An infinity is written as a string."""
    as_string: str | None = None
    as_scalar_type: int | None = None
    as_sym_int: "Argument | None" = None
    as_sym_float: "Argument | None" = None
    as_sym_bool: "Argument | None" = None
    as_sym_ints: "list[Argument] | None" = None
    as_optional_tensors: "list[Argument] | None" = None
    as_none: bool | None = None
    as_device: object = None
    as_layout: int | None = None
    as_memory_format: int | None = None


class NamedArgument(Struct):
    name: str
    arg: Argument


class Origin(Struct):
    """A call of the program as it was before a pass."""

    target: str
    from_node: "list[Origin]"


class NodeMetadata(Struct):
    nn_module_stack: str = ""
    from_node: str = "[]"
    """The JSON of a list of origins."""


class Node(Struct):
    target: str
    inputs: list[NamedArgument]
    outputs: list[Argument]
    metadata: NodeMetadata


class Graph(Struct):
    nodes: list[Node]
    tensor_values: dict[str, TensorMeta]
    sym_int_values: dict[str, Length]


class Passed(Struct):
    arg: Argument


class Held(Struct):
    """A tensor of the model's own, and its name there."""

    arg: Reference
    parameter_name: str = ""
    buffer_name: str = ""
    tensor_constant_name: str = ""


class InputSpec(Struct):
    user_input: Passed | None = None
    parameter: Held | None = None
    buffer: Held | None = None
    tensor_constant: Held | None = None


class OutputSpec(Struct):
    user_output: Passed | None = None
    user_input_mutation: object = None


class Signature(Struct):
    input_specs: list[InputSpec]
    output_specs: list[OutputSpec]


class GraphModule(Struct):
    graph: Graph
    signature: Signature


class Range(Struct):
    min_val: int | None
    max_val: int | None


class Version(Struct):
    major: int


class Header(Struct):
    """Read first, since the rest depends on it."""

    schema_version: Version
    torch_version: str = "2.8"
    guards_code: list[str] | None = None


class Model(Struct):
    graph_module: GraphModule
    range_constraints: dict[str, Range]
    guards_code: list[str]


class Payload(Struct):
    path_name: str
    use_pickle: bool
    tensor_meta: Layout | None


class Payloads(Struct):
    config: dict[str, Payload]
