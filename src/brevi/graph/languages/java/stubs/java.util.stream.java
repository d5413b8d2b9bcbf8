package java.util.stream;

import java.util.*;
import java.util.function.*;

interface BaseStream<T, S> extends AutoCloseable {}
interface Stream<T> extends BaseStream<T, Stream<T>> {
  static <U> Stream<U> of(U... items) {} static <U> Stream<U> ofNullable(U item) {} static <U> Stream<U> empty() {}
  static <U> Stream<U> concat(Stream<U> first, Stream<U> second) {} static <U> Stream<U> generate(Supplier<U> make) {}
  static <U> Stream<U> iterate(U first, UnaryOperator<U> next) {}
  Stream<T> filter(Predicate<T> test); Stream<T> takeWhile(Predicate<T> test); Stream<T> dropWhile(Predicate<T> test);
  Stream<T> peek(Consumer<T> action); Stream<T> sorted(Comparator<T>... order); Stream<T> distinct();
  Stream<T> limit(long count); Stream<T> skip(long count); Stream<T> parallel(); Stream<T> sequential(); Stream<T> onClose(Runnable action);
  <R> Stream<R> map(Function<T, R> change); <R> Stream<R> flatMap(Function<T, Stream<R>> change);
  IntStream mapToInt(ToIntFunction<T> change); LongStream mapToLong(ToLongFunction<T> change); DoubleStream mapToDouble(ToDoubleFunction<T> change);
  void forEach(Consumer<T> action); void forEachOrdered(Consumer<T> action); long count(); Iterator<T> iterator();
  boolean anyMatch(Predicate<T> test); boolean allMatch(Predicate<T> test); boolean noneMatch(Predicate<T> test);
  Optional<T> findFirst(); Optional<T> findAny(); Optional<T> min(Comparator<T> order); Optional<T> max(Comparator<T> order);
  Optional<T> reduce(BinaryOperator<T> step); T reduce(T first, BinaryOperator<T> step);
  <U> U reduce(U first, BiFunction<U, T, U> step, BinaryOperator<U> combine);
  List<T> toList(); Object[] toArray(); T[] toArray(Object make); <A, R> R collect(Collector<T, A, R> collector);
}
interface IntStream extends BaseStream<Integer, IntStream> {
  static IntStream of(int... items) {} static IntStream range(int from, int to) {} static IntStream rangeClosed(int from, int to) {}
  IntStream filter(IntPredicate test); <R> Stream<R> mapToObj(IntFunction<R> change); Stream<Integer> boxed();
  void forEach(IntConsumer action); int sum(); int[] toArray();
}
interface LongStream extends BaseStream<Long, LongStream> {
  static LongStream range(long from, long to) {} <R> Stream<R> mapToObj(LongFunction<R> change); Stream<Long> boxed();
  void forEach(LongConsumer action); long sum(); long[] toArray();
}
interface DoubleStream extends BaseStream<Double, DoubleStream> { double sum(); double[] toArray(); }
interface Collector<T, A, R> {}
// Stands for the element of whichever stream a collector is given to.
final class Element_ {}
final class Collectors {
  static <T> Collector<T, ?, List<Element_>> toList(); static <T> Collector<T, ?, List<Element_>> toUnmodifiableList();
  static <T> Collector<T, ?, Set<Element_>> toSet(); static <T> Collector<T, ?, Set<Element_>> toUnmodifiableSet();
  static <T> Collector<T, ?, Collection<Element_>> toCollection(Object make);
  static <T> Collector<T, ?, String> joining(Object... separators); static <T> Collector<T, ?, Long> counting();
  static <T, K, V> Collector<T, ?, Map<K, V>> toMap(Function<T, K> key, Function<T, V> value, Object... more);
  static <T, K, V> Collector<T, ?, Map<K, V>> toUnmodifiableMap(Function<T, K> key, Function<T, V> value, Object... more);
  static <T, K> Collector<T, ?, Map<K, List<Element_>>> groupingBy(Function<T, K> key);
  static <T, K, A, D> Collector<T, ?, Map<K, D>> groupingBy(Function<T, K> key, Collector<T, A, D> then);
  static <T> Collector<T, ?, Map<Boolean, List<Element_>>> partitioningBy(Predicate<T> test);
  static <T, U> Collector<T, ?, ?> mapping(Function<T, U> change, Object then);
}
final class StreamSupport { static <T> Stream<T> stream(Spliterator<T> items, boolean parallel); }
