"""The model's edge. The real model is downloaded only by the benchmark's gate in CI."""

import numpy as np
import pytest

from brevi.catalog import semantic
from brevi.errors import BreviError


class Letters:
    """Stands for the model: a text's meaning is its first letter."""

    identity = b"letters"

    def __init__(self):
        self.asked = []

    def vector(self, text):
        self.asked.append(text)
        return np.eye(26, dtype=np.float32)[ord(text[0]) - ord("a")]


def test_vectors_are_cached_by_hash_and_queries_are_not_stored(tmp_path):
    cache, model = tmp_path / "vectors.db", Letters()
    assert semantic._CachedSimilarity(Letters(), cache)("bee", ("ant", "bat")) == [0, 1]
    assert semantic._CachedSimilarity(model, cache)("bee", ("bat", "cow")) == [1, 0]
    assert model.asked == ["cow", "bee"]


def test_a_damaged_cache_costs_only_time(tmp_path):
    cache = tmp_path / "vectors.db"
    cache.write_bytes(b"not a database" * 100)
    assert semantic._CachedSimilarity(Letters(), cache)("bee", ("ant", "bat")) == [0, 1]


def test_a_folder_without_a_model_is_an_error_and_starts_no_download(tmp_path):
    said = []
    with pytest.raises(BreviError, match=r"model\.onnx: no such file"):
        semantic.load(tmp_path, said.append)
    for name in ("model.onnx", "tokenizer.json"):
        (tmp_path / name).write_text("{}")
    with pytest.raises(BreviError, match="cannot be loaded"):
        semantic.load(tmp_path, said.append)
    assert said == []
