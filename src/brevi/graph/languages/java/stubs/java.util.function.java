package java.util.function;

interface Supplier<T> { T get(); }
interface BooleanSupplier { boolean getAsBoolean(); }
interface IntSupplier { int getAsInt(); }
interface LongSupplier { long getAsLong(); }
interface DoubleSupplier { double getAsDouble(); }
interface Consumer<T> { void accept(T value); default Consumer<T> andThen(Consumer<T> next) {} }
interface BiConsumer<T, U> { void accept(T first, U second); }
interface IntConsumer { void accept(int value); }
interface LongConsumer { void accept(long value); }
interface Predicate<T> {
  boolean test(T value); default Predicate<T> negate() {} static <U> Predicate<U> not(Predicate<U> test) {}
  default Predicate<T> and(Predicate<T> other) {} default Predicate<T> or(Predicate<T> other) {}
}
interface BiPredicate<T, U> { boolean test(T first, U second); }
interface IntPredicate { boolean test(int value); }
interface Function<T, R> {
  R apply(T value); default <V> Function<T, V> andThen(Function<R, V> next) {} static <U> Function<U, U> identity() {}
}
interface BiFunction<T, U, R> { R apply(T first, U second); }
interface UnaryOperator<T> extends Function<T, T> {}
interface BinaryOperator<T> extends BiFunction<T, T, T> {}
interface IntFunction<R> { R apply(int value); }
interface LongFunction<R> { R apply(long value); }
interface ToIntFunction<T> { int applyAsInt(T value); }
interface ToLongFunction<T> { long applyAsLong(T value); }
interface ToDoubleFunction<T> { double applyAsDouble(T value); }
interface ToIntBiFunction<T, U> { int applyAsInt(T first, U second); }
interface ToLongBiFunction<T, U> { long applyAsLong(T first, U second); }
interface ToDoubleBiFunction<T, U> { double applyAsDouble(T first, U second); }
interface DoubleConsumer { void accept(double value); }
interface LongPredicate { boolean test(long value); }
interface IntUnaryOperator { int applyAsInt(int value); }
interface LongUnaryOperator { long applyAsLong(long value); }
interface IntBinaryOperator { int applyAsInt(int first, int second); }
interface ObjIntConsumer<T> { void accept(T first, int second); }
