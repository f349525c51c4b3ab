"""Hypothesis strategies that several test files use."""

from hypothesis import strategies as st

WORDS = ["entries", "units", "type", "move", "path", "to", "phase", "F1", "A", "0303", "C3", "french", ""]

json_values = st.recursive(
    st.none() | st.booleans() | st.integers(-(2**52), 2**52) | st.floats(-9, 9) | st.text(max_size=5),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(WORDS), inner, max_size=3)
        | st.sampled_from(WORDS)
    ),
    max_leaves=6,
)


def pointers(value, at=()):
    yield at
    if isinstance(value, dict | list):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from pointers(item, (*at, key))


def replaced(value, pointer, new):
    if not pointer:
        return new
    copy = value.copy()
    copy[pointer[0]] = replaced(value[pointer[0]], pointer[1:], new)
    return copy


def damaged(document):
    """The document with any one of its values replaced by any other."""
    return st.builds(replaced, st.just(document), st.sampled_from(list(pointers(document))), json_values)
