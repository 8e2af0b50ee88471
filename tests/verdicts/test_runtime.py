import numpy as np
import pytest
from onnx import helper

from wherefrom.models import runtime


@pytest.mark.parametrize(("operator", "wanted"), [("Add", 2), ("MatMul", 200)])
def test_a_session_has_its_own_copy_of_large_weights(operator, wanted):
    """The arrays that it was made from are freed once it is loaded."""
    weights = np.ones((200, 200), np.float32)
    session = runtime.session([helper.make_node(operator, ["x", "w"], ["y"])], ["x"], ["y"], {"w": weights})
    weights[:] = 5
    assert (session.run(None, {"x": np.ones_like(weights)})[0] == wanted).all()
