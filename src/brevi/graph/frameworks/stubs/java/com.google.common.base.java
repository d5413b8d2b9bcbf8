package com.google.common.base;

final class Preconditions { static <T> T checkNotNull(T value, Object... message); }
final class Verify { static <T> T verifyNotNull(T value, Object... message); }
final class MoreObjects { static <T> T firstNonNull(T value, T other); }
