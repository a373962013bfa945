"""TensorFlow's `nest`: nested lists, tuples and dicts."""

from ._missing import refuse_missing
from ._nest import assert_same_structure, flatten, is_nested, map_structure, pack_sequence_as

__all__ = ["assert_same_structure", "flatten", "is_nested", "map_structure", "pack_sequence_as"]
__getattr__ = refuse_missing(__name__)
