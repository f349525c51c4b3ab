"""Two games may share parts of one file, and be used by two threads."""

from collections import Counter, OrderedDict

from verifier.engine.checkpoint import Checkpoint


class NeverEmptiedDict(dict):
    def clear(self):
        raise AssertionError("another thread could see it empty")


class NeverEmptiedSet(set):
    def clear(self):
        raise AssertionError("another thread could see it empty")


def test_what_has_not_changed_is_never_emptied():
    state = [NeverEmptiedDict(elr=3), NeverEmptiedSet("ab")]
    Checkpoint(state, (), ()).restore()
    assert state == [{"elr": 3}, {"a", "b"}]


def test_values_counts_and_the_order_of_keys_are_put_back():
    counts, ordered, plain, marks = state = [Counter(a=1), OrderedDict(a=1, b=2), {"a": 1, "b": 2}, {"a"}]
    checkpoint = Checkpoint(state, (), ())
    counts["a"] += 5
    ordered.move_to_end("a")
    plain["a"] = plain.pop("a")
    marks.add("b")
    checkpoint.restore()
    assert counts == {"a": 1}
    assert list(ordered) == list(plain) == ["a", "b"]
    assert marks == {"a"}
