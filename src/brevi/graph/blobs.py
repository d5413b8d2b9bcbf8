"""Compresses the records that the index and the cache of dependencies store whole."""

from __future__ import annotations

from typing import Final

from brevi.zstd import zstd

_OPTIONS: Final[dict[int, int]] = {
    zstd.CompressionParameter.compression_level: 1,
    zstd.CompressionParameter.checksum_flag: True,
}

DamagedBlobError: Final = zstd.ZstdError
decompress: Final = zstd.decompress


def compress(data: bytes) -> bytes:
    return zstd.compress(data, options=_OPTIONS)
