"""Semantic similarity, by all-MiniLM-L6-v2 on ONNX Runtime. It needs the `semantic` extra."""

from __future__ import annotations

import hashlib
import sqlite3
import threading
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing, suppress
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Final

from brevi import extras
from brevi.catalog.entries import Similarity
from brevi.errors import BreviError
from brevi.folders import user_cache

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Vectors = NDArray[np.float32]

MODEL: Final = "Xenova/all-MiniLM-L6-v2"

_FILES: Final = ("onnx/model.onnx", "tokenizer.json")
_LONGEST_TEXT: Final = 256
"""In tokens. The model was trained on texts of this length."""
_MOST_CACHED: Final = 50_000


def load(folder: Path | None, announce: Callable[[str], None]) -> Similarity:
    """Load the model from `folder`. With no folder, download it from the Hub on first use."""
    if not extras.is_installed("semantic"):
        raise extras.missing_extra("semantic", "semantic ranking")
    weights, tokenizer = _in_folder(folder) if folder else _from_hub(announce)
    return _CachedSimilarity(_Model(weights, tokenizer), user_cache() / "vectors-1.db")


def _in_folder(folder: Path) -> list[Path]:
    paths = [
        folder / name if (folder / name).is_file() else folder / Path(name).name for name in _FILES
    ]
    if missing := [path for path in paths if not path.is_file()]:
        raise BreviError(f"{missing[0]}: no such file; the folder needs {' and '.join(_FILES)}")
    return paths


def _from_hub(announce: Callable[[str], None]) -> list[Path]:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    cached = [try_to_load_from_cache(MODEL, name) for name in _FILES]
    if all(isinstance(path, str) for path in cached):
        return [Path(str(path)) for path in cached]
    announce(f"downloading {MODEL} (90 MB) from the Hugging Face Hub, once")
    try:
        return [Path(hf_hub_download(MODEL, name, token=False)) for name in _FILES]
    except Exception as error:  # The Hub's client lets its HTTP library's errors through.
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise BreviError(
            f"{MODEL} cannot be downloaded ({cause}); name a folder that has it"
        ) from error


class _Model:
    def __init__(self, weights: Path, tokenizer: Path) -> None:
        import onnxruntime
        from tokenizers import Tokenizer

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        # Use one thread and no batching, so that a text always gets the same vector.
        options.intra_op_num_threads = 1
        try:
            self._tokenizer = Tokenizer.from_file(str(tokenizer)).compile()
            self._session = onnxruntime.InferenceSession(
                str(weights), options, providers=["CPUExecutionProvider"]
            )
        except Exception as error:  # Both libraries raise plain exceptions.
            cause = str(error).partition("\n")[0]
            raise BreviError(f"{weights.parent}: the model cannot be loaded: {cause}") from error
        with weights.open("rb") as file:
            self.identity = hashlib.sha256(
                file.read(1 << 20) + str(weights.stat().st_size).encode()
            ).digest()

    def vector(self, text: str) -> Vectors:
        import numpy as np

        text = text[:4000].encode(errors="replace").decode()
        ids = self._tokenizer.encode(text, padding=None, truncation=None).ids
        row = np.array([ids[:-1][: _LONGEST_TEXT - 1] + ids[-1:]], np.int64)
        given = {
            "input_ids": row,
            "attention_mask": np.ones_like(row),
            "token_type_ids": np.zeros_like(row),
        }
        inputs = {each.name: given[each.name] for each in self._session.get_inputs()}
        mean = self._session.run(None, inputs)[0][0].mean(axis=0)
        return np.asarray(mean / np.linalg.norm(mean), np.float32)


class _CachedSimilarity:
    def __init__(self, model: _Model, cache: Path) -> None:
        self._model = model
        self._cache = cache
        self._lock = threading.Lock()
        self._matrix = lru_cache(maxsize=8)(self._stored)
        self._asked = lru_cache(maxsize=4096)(model.vector)

    def __call__(self, query: str, texts: tuple[str, ...]) -> Sequence[float]:
        with self._lock:
            cosines = self._matrix(texts) @ self._asked(query)
        # The last bits differ between processors.
        return [round(cosine, 4) for cosine in cosines.tolist()]

    def _stored(self, texts: Sequence[str]) -> Vectors:
        import numpy as np

        keys = [
            hashlib.sha256(self._model.identity + t.encode(errors="replace")).digest()
            for t in texts
        ]
        known = self._read(keys)
        new = {
            k: self._model.vector(t).tobytes()
            for k, t in zip(keys, texts, strict=True)
            if k not in known
        }
        self._write(new)
        return np.stack([np.frombuffer(known.get(key) or new[key], np.float32) for key in keys])

    def _read(self, keys: Iterable[bytes]) -> dict[bytes, bytes]:
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as store:
            query = "SELECT key, vector FROM vectors WHERE key = ?"
            return dict(row for key in keys for row in store.execute(query, [key]))
        return {}

    def _write(self, vectors: dict[bytes, bytes]) -> None:
        with suppress(sqlite3.Error, OSError), closing(self._connect()) as store, store:
            store.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?)", vectors.items())
            store.execute(
                "DELETE FROM vectors WHERE rowid <= (SELECT max(rowid) FROM vectors) - ?",
                [_MOST_CACHED],
            )

    def _connect(self) -> sqlite3.Connection:
        self._cache.parent.mkdir(parents=True, exist_ok=True)
        store = sqlite3.connect(self._cache)
        store.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB PRIMARY KEY, vector BLOB)")
        return store
