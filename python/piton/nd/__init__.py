"""TensorFlow 2's API for the ops of the `nd` dialect.

from piton import nd as tf

w = tf.Variable([[1.0], [2.0]])
with tf.GradientTape() as tape:
    loss = tf.reduce_mean((tf.ones([3, 2]) @ w) ** 2)
w.assign_sub(0.01 * tape.gradient(loss, w))

Ops are recorded, and compiled together when a value is looked at. docs/architecture.md has a map
of this package.
"""

# Each module lists its public names. The methods of a tensor load the modules of their ops, so its
# class comes first.
# ruff: noqa: F401, F403, I001

from ._tensor import *
from . import _dtypes as dtypes
from . import debugging as debugging, errors as errors, linalg as linalg, math as math
from . import nest as nest, nn as nn, ragged as ragged, random as random
from . import sparse as sparse, strings as strings
from ._control import *
from ._creation import *
from ._dtypes import *
from ._function import *
from ._host import *
from ._indexing import *
from ._linalg import *
from ._math import *
from ._missing import refuse_missing as _refuse_missing
from ._module import *
from ._regular import *
from ._scan import *
from ._shapes import *
from ._shaping import *
from ._tape import *
from ._variables import *
from .debugging import assert_equal as assert_equal
from .debugging import assert_greater as assert_greater
from .debugging import assert_less as assert_less
from .debugging import assert_rank as assert_rank
from .ragged import RaggedTensor as RaggedTensor
from .sparse import SparseTensor as SparseTensor
from .sparse import edit_distance as edit_distance
from .strings import as_string as as_string

__getattr__ = _refuse_missing(__name__)
