package java.util.concurrent;

import java.io.Serializable;
import java.util.*;
import java.util.function.*;

interface Callable<V> { V call(); }
interface Executor { void execute(Runnable work); }
interface ExecutorService extends Executor, AutoCloseable { <T> Future<T> submit(Callable<T> work); Future<?> submit(Runnable work); }
interface ScheduledExecutorService extends ExecutorService {}
final class Executors {
  static ExecutorService newFixedThreadPool(Object... how); static ExecutorService newCachedThreadPool(Object... how);
  static ExecutorService newSingleThreadExecutor(Object... how); static ScheduledExecutorService newScheduledThreadPool(Object... how);
  static ScheduledExecutorService newSingleThreadScheduledExecutor(Object... how);
}
final class ThreadLocalRandom extends Random { static ThreadLocalRandom current(); }
interface Future<V> { V get(Object... timeout); boolean isDone(); boolean cancel(boolean interrupt); }
interface CompletionStage<T> {
  <U> CompletableFuture<U> thenApply(Function<T, U> change); <U> CompletableFuture<U> thenApplyAsync(Function<T, U> change, Executor... on);
  <U> CompletableFuture<U> thenCompose(Function<T, CompletionStage<U>> change);
  <U, V> CompletableFuture<V> thenCombine(CompletionStage<U> other, BiFunction<T, U, V> combine);
  <U> CompletableFuture<U> handle(BiFunction<T, Throwable, U> change);
  <U> CompletableFuture<U> handleAsync(BiFunction<T, Throwable, U> change, Executor... on);
  CompletableFuture<Void> thenAccept(Consumer<T> action); CompletableFuture<Void> thenAcceptAsync(Consumer<T> action, Executor... on);
  CompletableFuture<T> whenComplete(BiConsumer<T, Throwable> action);
  CompletableFuture<T> whenCompleteAsync(BiConsumer<T, Throwable> action, Executor... on);
  CompletableFuture<T> exceptionally(Function<Throwable, T> recover); CompletableFuture<T> toCompletableFuture();
}
class CompletableFuture<T> implements Future<T>, CompletionStage<T> {
  static <U> CompletableFuture<U> completedFuture(U value); static <U> CompletableFuture<U> failedFuture(Throwable failure);
  static <U> CompletableFuture<U> supplyAsync(Supplier<U> work, Executor... on);
  static CompletableFuture<Void> runAsync(Runnable work, Executor... on); T join(); T getNow(T otherwise);
}
enum TimeUnit {
  NANOSECONDS, MICROSECONDS, MILLISECONDS, SECONDS, MINUTES, HOURS, DAYS;
  long toNanos(long count); long toMillis(long count); long toSeconds(long count); long convert(Object... what);
}

interface ConcurrentMap<K, V> extends Map<K, V> {}
interface ConcurrentNavigableMap<K, V> extends ConcurrentMap<K, V>, NavigableMap<K, V> {}
interface BlockingQueue<E> extends Queue<E> { E take(); E poll(long timeout, TimeUnit unit); }
class ConcurrentHashMap<K, V> extends AbstractMap<K, V> implements ConcurrentMap<K, V>, Serializable {
  static <T> Set<T> newKeySet(int... size);
}
class ConcurrentSkipListMap<K, V> extends AbstractMap<K, V> implements ConcurrentNavigableMap<K, V>, Serializable, Cloneable {}
class ConcurrentLinkedQueue<E> extends AbstractQueue<E> implements Serializable {}
class ConcurrentLinkedDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable {}
class ArrayBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
class LinkedBlockingQueue<E> extends AbstractQueue<E> implements BlockingQueue<E>, Serializable {}
class CopyOnWriteArrayList<E> implements List<E>, RandomAccess, Serializable, Cloneable {}
class CopyOnWriteArraySet<E> extends AbstractSet<E> implements Serializable {}
class ExecutionException extends Exception {}
class TimeoutException extends Exception {}
class CompletionException extends RuntimeException {}
