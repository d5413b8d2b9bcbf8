package com.google.common.collect;

import java.io.Serializable;
import java.util.*;
import java.util.stream.*;

abstract class ImmutableCollection<E> extends AbstractCollection<E> implements Serializable { ImmutableList<E> asList(); }
abstract class ImmutableList<E> extends ImmutableCollection<E> implements List<E>, RandomAccess {
  static <T> ImmutableList<T> of(T... items); static <T> ImmutableList<T> copyOf(Iterable<T> items);
  static <T> ImmutableList<T> copyOf(T[] items); static <T> Collector<T, ?, ImmutableList<Element_>> toImmutableList();
  static <T> Builder<T> builder(); ImmutableList<E> reverse();
  static final class Builder<E> { Builder<E> add(E... items); Builder<E> addAll(Object items); ImmutableList<E> build(); }
}
abstract class ImmutableSet<E> extends ImmutableCollection<E> implements Set<E> {
  static <T> ImmutableSet<T> of(T... items); static <T> ImmutableSet<T> copyOf(Iterable<T> items);
  static <T> ImmutableSet<T> copyOf(T[] items); static <T> Collector<T, ?, ImmutableSet<Element_>> toImmutableSet();
  static <T> Builder<T> builder();
  static class Builder<E> { Builder<E> add(E... items); Builder<E> addAll(Object items); ImmutableSet<E> build(); }
}
abstract class ImmutableMap<K, V> implements Map<K, V>, Serializable {
  static <A, B> ImmutableMap<A, B> of(); static <A, B> ImmutableMap<A, B> of(A key, B value, Object... more);
  static <A, B> ImmutableMap<A, B> copyOf(Map<A, B> entries); static <A, B> Builder<A, B> builder();
  ImmutableSet<K> keySet(); ImmutableCollection<V> values(); ImmutableSet<Entry<K, V>> entrySet();
  static class Builder<K, V> { Builder<K, V> put(Object... entry); ImmutableMap<K, V> build(); ImmutableMap<K, V> buildOrThrow(); }
}
final class Iterables {
  static <T> T getOnlyElement(Iterable<T> items, Object... otherwise); static <T> T getLast(Iterable<T> items, Object... otherwise);
  static <T> T getFirst(Iterable<T> items, T otherwise); static <T> T get(Iterable<T> items, Object... where);
}
