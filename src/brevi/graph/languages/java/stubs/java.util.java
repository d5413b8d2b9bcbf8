package java.util;

import java.io.Serializable;
import java.util.function.*;
import java.util.stream.*;

interface Iterator<E> { boolean hasNext(); E next(); default void remove() {} default void forEachRemaining(Consumer<E> action) {} }
interface ListIterator<E> extends Iterator<E> { boolean hasPrevious(); E previous(); int nextIndex(); int previousIndex(); }
interface Enumeration<E> { boolean hasMoreElements(); E nextElement(); }
interface Spliterator<E> {
  boolean tryAdvance(Consumer<E> action); Spliterator<E> trySplit(); void forEachRemaining(Consumer<E> action);
  long estimateSize(); int characteristics();
}
interface RandomAccess {}
interface Comparator<T> {
  int compare(T a, T b); default Comparator<T> reversed() {}
  default <U> Comparator<T> thenComparing(Function<T, U> key) {} default Comparator<T> thenComparing(Comparator<T> next) {}
  default Comparator<T> thenComparingInt(ToIntFunction<T> key) {} default Comparator<T> thenComparingLong(ToLongFunction<T> key) {}
  static <A, U> Comparator<A> comparing(Function<A, U> key, Object... order) {}
  static <A> Comparator<A> comparingInt(ToIntFunction<A> key) {} static <A> Comparator<A> comparingLong(ToLongFunction<A> key) {}
  static <A> Comparator<A> comparingDouble(ToDoubleFunction<A> key) {}
  static <A> Comparator<A> naturalOrder() {} static <A> Comparator<A> reverseOrder() {}
}

interface Collection<E> extends Iterable<E> {
  int size(); boolean isEmpty(); boolean contains(Object item); boolean add(E item); boolean remove(Object item);
  boolean addAll(Collection<E> items); boolean removeIf(Predicate<E> test); Stream<E> stream(); Stream<E> parallelStream();
  Object[] toArray(); <A> A toArray(A like); Spliterator<E> spliterator();
  boolean containsAll(Collection<?> items); boolean removeAll(Collection<?> items); boolean retainAll(Collection<?> items); void clear();
}
interface SequencedCollection<E> extends Collection<E> { E getFirst(); E getLast(); E removeFirst(); E removeLast(); }
interface SequencedSet<E> extends SequencedCollection<E>, Set<E> {}
interface List<E> extends SequencedCollection<E> {
  E get(int index); E set(int index, E item); E remove(int index);
  int indexOf(Object item); List<E> subList(int from, int to); List<E> reversed(); ListIterator<E> listIterator(int... from);
  void sort(Comparator<E> order); void replaceAll(UnaryOperator<E> change);
  static <T> List<T> of(T... items) {} static <T> List<T> copyOf(Collection<T> items) {}
}
interface Set<E> extends Collection<E> { static <T> Set<T> of(T... items) {} static <T> Set<T> copyOf(Collection<T> items) {} }
interface SortedSet<E> extends SequencedSet<E> { E first(); E last(); }
interface NavigableSet<E> extends SortedSet<E> { E floor(E item); E ceiling(E item); E lower(E item); E higher(E item); E pollFirst(); E pollLast(); }
interface Queue<E> extends Collection<E> { boolean offer(E item); E poll(); E peek(); E remove(); E element(); }
interface Deque<E> extends Queue<E>, SequencedCollection<E> {
  E pop(); E peekFirst(); E peekLast(); E pollFirst(); E pollLast();
  Iterator<E> descendingIterator();
}
abstract class AbstractCollection<E> implements Collection<E> {
  boolean isEmpty(); boolean contains(Object item); boolean add(E item); boolean remove(Object item); void clear();
  boolean addAll(Collection<E> items); boolean containsAll(Collection<?> items); boolean removeAll(Collection<?> items);
  boolean retainAll(Collection<?> items); Object[] toArray(); <A> A toArray(A like);
}
abstract class AbstractList<E> extends AbstractCollection<E> implements List<E> { Iterator<E> iterator(); }
abstract class AbstractSequentialList<E> extends AbstractList<E> { E get(int index); }
abstract class AbstractSet<E> extends AbstractCollection<E> implements Set<E> {}
abstract class AbstractQueue<E> extends AbstractCollection<E> implements Queue<E> {}
class ArrayList<E> extends AbstractList<E> implements RandomAccess, Serializable, Cloneable {
  ArrayList(Collection<E> items) {} int size(); E get(int index);
}
class LinkedList<E> extends AbstractSequentialList<E> implements Deque<E>, Serializable, Cloneable { LinkedList(Collection<E> items) {} }
class Vector<E> extends AbstractList<E> implements RandomAccess, Serializable, Cloneable { E elementAt(int index); }
class Stack<E> extends Vector<E> { E pop(); E peek(); E push(E item); }
class ArrayDeque<E> extends AbstractCollection<E> implements Deque<E>, Serializable, Cloneable { ArrayDeque(Collection<E> items) {} }
class PriorityQueue<E> extends AbstractQueue<E> implements Serializable { PriorityQueue(Comparator<E> order) {} }
class HashSet<E> extends AbstractSet<E> implements Serializable, Cloneable { HashSet(Collection<E> items) {} }
class LinkedHashSet<E> extends HashSet<E> implements SequencedSet<E> { LinkedHashSet(Collection<E> items) {} }
class TreeSet<E> extends AbstractSet<E> implements NavigableSet<E>, Serializable, Cloneable {
  TreeSet(Collection<E> items) {} TreeSet(Comparator<E> order) {}
}
abstract class EnumSet<E> extends AbstractSet<E> implements Serializable, Cloneable {
  static <T> EnumSet<T> of(T... items); static <T> EnumSet<T> allOf(Class<T> type); static <T> EnumSet<T> noneOf(Class<T> type);
}

interface Map<K, V> {
  interface Entry<K, V> { K getKey(); V getValue(); V setValue(V value); }
  int size(); boolean isEmpty(); boolean containsKey(Object key); boolean containsValue(Object value);
  V get(Object key); V getOrDefault(Object key, V otherwise); V put(K key, V value); V putIfAbsent(K key, V value);
  V remove(Object key); boolean remove(Object key, Object value); V replace(K key, V value); boolean replace(K key, V old, V fresh);
  V compute(K key, BiFunction<K, V, V> change); V computeIfAbsent(K key, Function<K, V> make);
  V computeIfPresent(K key, BiFunction<K, V, V> change); V merge(K key, V value, BiFunction<V, V, V> combine);
  void forEach(BiConsumer<K, V> action); void replaceAll(BiFunction<K, V, V> change);
  void putAll(Map<K, V> entries); void clear(); Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  static <A, B> Map<A, B> of() {} static <A, B> Map<A, B> of(A key, B value, Object... more) {}
  static <A, B> Map<A, B> copyOf(Map<A, B> entries) {} static <A, B> Entry<A, B> entry(A key, B value) {}
  static <A, B> Map<A, B> ofEntries(Entry<A, B>... entries) {}
}
interface SequencedMap<K, V> extends Map<K, V> { Entry<K, V> firstEntry(); Entry<K, V> lastEntry(); }
interface SortedMap<K, V> extends SequencedMap<K, V> { K firstKey(); K lastKey(); SortedMap<K, V> headMap(K to); SortedMap<K, V> tailMap(K from); }
interface NavigableMap<K, V> extends SortedMap<K, V> {
  Entry<K, V> floorEntry(K key); Entry<K, V> ceilingEntry(K key);
}
abstract class AbstractMap<K, V> implements Map<K, V> {
  int size(); boolean isEmpty(); boolean containsKey(Object key); boolean containsValue(Object value); void clear();
  V get(Object key); V put(K key, V value); V remove(Object key); void putAll(Map<K, V> entries);
  Set<K> keySet(); Collection<V> values(); Set<Entry<K, V>> entrySet();
  static class SimpleEntry<K, V> implements Entry<K, V>, Serializable { SimpleEntry(K key, V value) {} }
  static class SimpleImmutableEntry<K, V> implements Entry<K, V>, Serializable { SimpleImmutableEntry(K key, V value) {} }
}
class HashMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable { HashMap(Map<K, V> entries) {} }
class LinkedHashMap<K, V> extends HashMap<K, V> implements SequencedMap<K, V> { LinkedHashMap(Map<K, V> entries) {} }
class TreeMap<K, V> extends AbstractMap<K, V> implements NavigableMap<K, V>, Serializable, Cloneable { TreeMap(Map<K, V> entries) {} }
class EnumMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable {}
class IdentityHashMap<K, V> extends AbstractMap<K, V> implements Serializable, Cloneable {}
class WeakHashMap<K, V> extends AbstractMap<K, V> {}
abstract class Dictionary<K, V> {}
class Hashtable<K, V> extends Dictionary<K, V> implements Map<K, V>, Serializable, Cloneable {}
class Properties extends Hashtable<Object, Object> { String getProperty(String... key); }

final class Optional<T> {
  static <U> Optional<U> of(U value); static <U> Optional<U> ofNullable(U value); static <U> Optional<U> empty();
  T get(); T orElse(T other); T orElseGet(Supplier<T> other); T orElseThrow(Object... failure); boolean isPresent(); boolean isEmpty();
  void ifPresent(Consumer<T> action); void ifPresentOrElse(Consumer<T> action, Runnable otherwise); Stream<T> stream();
  Optional<T> filter(Predicate<T> test); Optional<T> or(Supplier<Optional<T>> other);
  <U> Optional<U> map(Function<T, U> change); <U> Optional<U> flatMap(Function<T, Optional<U>> change);
}
final class Objects {
  static <T> T requireNonNull(T value, Object... message); static <T> T requireNonNullElse(T value, T other);
  static <T> T requireNonNullElseGet(T value, Supplier<T> other); static boolean equals(Object a, Object b);
  static int hash(Object... values); static int hashCode(Object value); static String toString(Object value, String... otherwise);
}
final class Arrays {
  static <T> List<T> asList(T... items); static <T> Stream<T> stream(T[] items, int... bounds);
  static <A> A copyOf(A items, int length); static <A> A copyOfRange(A items, int from, int to);
  static <T> void sort(T[] items, Comparator<T> order); static String toString(Object items);
}
final class Collections {
  static <T> List<T> emptyList(); static <T> Set<T> emptySet(); static <K, V> Map<K, V> emptyMap(); static <T> Iterator<T> emptyIterator();
  static <T> List<T> singletonList(T item); static <T> Set<T> singleton(T item); static <K, V> Map<K, V> singletonMap(K key, V value);
  static <T> List<T> nCopies(int count, T item); static <T> ArrayList<T> list(Enumeration<T> items);
  static <T> Collection<T> unmodifiableCollection(Collection<T> items); static <T> List<T> unmodifiableList(List<T> items);
  static <T> Set<T> unmodifiableSet(Set<T> items); static <K, V> Map<K, V> unmodifiableMap(Map<K, V> entries);
  static <T> List<T> synchronizedList(List<T> items); static <T> Set<T> synchronizedSet(Set<T> items);
  static <K, V> Map<K, V> synchronizedMap(Map<K, V> entries); static <T> Set<T> newSetFromMap(Map<T, Boolean> entries);
  static <T> void sort(List<T> items, Comparator<T>... order);
  static <T> T min(Collection<T> items, Comparator<T>... order); static <T> T max(Collection<T> items, Comparator<T>... order);
}
final class ServiceLoader<S> implements Iterable<S> { static <T> ServiceLoader<T> load(Class<T> type, Object... loader); Optional<S> findFirst(); }
class Random implements java.util.random.RandomGenerator, Serializable { int nextInt(int... bounds); long nextLong(long... bounds); double nextDouble(); boolean nextBoolean(); }
class Date implements Serializable, Cloneable, Comparable<Date> { long getTime(); }
class NoSuchElementException extends RuntimeException {}
final class Locale implements Serializable, Cloneable { static Locale ROOT, US, UK, ENGLISH; static Locale getDefault(); }
final class UUID implements Serializable, Comparable<UUID> { static UUID randomUUID(); static UUID fromString(String text); }
