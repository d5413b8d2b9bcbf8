// The collections of System.Collections and the namespaces below it.
interface IEnumerable { IEnumerator GetEnumerator(); }
interface IEnumerator { bool MoveNext(); void Reset(); }
interface ICollection : IEnumerable { int Count; }
interface IList : ICollection { }
interface IDictionary : ICollection { }
interface IEnumerable<out T> : IEnumerable { IEnumerator<T> GetEnumerator(); }
interface IEnumerator<out T> : IEnumerator, IDisposable { T Current; }
interface IAsyncEnumerable<out T> { IAsyncEnumerable<T> WithCancellation(params object[] a);
  IAsyncEnumerable<T> ConfigureAwait(params object[] a); }
interface IComparer<in T> { int Compare(T a, T b); }
interface IEqualityComparer<in T> { bool Equals(T a, T b); int GetHashCode(T item); }
interface IReadOnlyCollection<out T> : IEnumerable<T> { int Count; }
interface IReadOnlyList<out T> : IReadOnlyCollection<T> { T this[int i] { get; } }
interface ICollection<T> : IEnumerable<T> { int Count; void Add(T item); bool Remove(T item);
  bool Contains(T item); void Clear(); }
interface IList<T> : ICollection<T> { T this[int i] { get; } int IndexOf(T item);
  void Insert(int i, T item); void RemoveAt(int i); }
interface ISet<T> : ICollection<T> { }
interface IReadOnlySet<T> : IReadOnlyCollection<T> { bool Contains(T item); }
struct KeyValuePair<K, V> { KeyValuePair(K key, V value); K Key; V Value; }
interface IReadOnlyDictionary<K, V> : IReadOnlyCollection<KeyValuePair<K, V>> { V this[K key] {
  get; } IEnumerable<K> Keys; IEnumerable<V> Values; bool ContainsKey(K key);
  bool TryGetValue(K key, out V value); }
interface IDictionary<K, V> : ICollection<KeyValuePair<K, V>> { V this[K key] { get;
  } ICollection<K> Keys; ICollection<V> Values; bool ContainsKey(K key);
  bool TryGetValue(K key, out V value); void Add(K key, V value); bool Remove(K key); }
class List<T> : IList<T>, IReadOnlyList<T>, IList { void AddRange(IEnumerable<T> items);
  void ForEach(Action<T> action); T Find(Predicate<T> test); T FindLast(Predicate<T> test);
  List<T> FindAll(Predicate<T> test); int FindIndex(Predicate<T> test);
  int RemoveAll(Predicate<T> test); bool Exists(Predicate<T> test);
  bool TrueForAll(Predicate<T> test); void Sort(Comparison<T> order); void Reverse();
  T[] ToArray(); List<T> GetRange(int start, int count);
  List<R> ConvertAll<R>(Func<T, R> convert); ReadOnlyCollection<T> AsReadOnly(); }
class Collection<T> : IList<T>, IReadOnlyList<T>, IList { IList<T> Items; }
class ObservableCollection<T> : Collection<T> { }
class ReadOnlyCollection<T> : IList<T>, IReadOnlyList<T> { }
class HashSet<T> : ISet<T>, IReadOnlySet<T> { int RemoveWhere(Predicate<T> test); }
class SortedSet<T> : ISet<T>, IReadOnlySet<T> { T Min, Max; }
class LinkedList<T> : ICollection<T>, IReadOnlyCollection<T> { LinkedListNode<T> First, Last; }
class LinkedListNode<T> { T Value; LinkedListNode<T> Next, Previous; }
class Queue<T> : IReadOnlyCollection<T> { void Enqueue(T item); T Dequeue(); T Peek();
  bool TryDequeue(out T item); bool TryPeek(out T item); }
class PriorityQueue<T, P> { void Enqueue(T item, P priority); T Dequeue(); T Peek(); }
class Stack<T> : IReadOnlyCollection<T> { void Push(T item); T Pop(); T Peek();
  bool TryPop(out T item); bool TryPeek(out T item); }
class Dictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {
  bool TryAdd(K key, V value); bool Remove(K key, out V value); }
class SortedDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class SortedList<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class ReadOnlyDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class FrozenDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V> { }
class ConcurrentDictionary<K, V> : IDictionary<K, V>, IReadOnlyDictionary<K, V>, IDictionary {
  bool TryAdd(K key, V value); bool TryRemove(K key, out V value);
  V GetOrAdd(K key, Func<K, V> make); V GetOrAdd(K key, V value);
  V AddOrUpdate(K key, V value, Func<K, V, V> update);
  V AddOrUpdate(K key, Func<K, V> make, Func<K, V, V> update); }
class ConcurrentQueue<T> : IReadOnlyCollection<T> { void Enqueue(T item);
  bool TryDequeue(out T item); bool TryPeek(out T item); }
class ConcurrentBag<T> : IReadOnlyCollection<T> { void Add(T item); bool TryTake(out T item); }
class BlockingCollection<T> : IReadOnlyCollection<T> { void Add(T item); T Take();
  IEnumerable<T> GetConsumingEnumerable(params object[] a); }
struct ImmutableArray<T> : IReadOnlyList<T> { static ImmutableArray<T> Empty; int Length;
  ImmutableArray<T> Add(T item); }
class ImmutableList<T> : IReadOnlyList<T> { static ImmutableList<T> Empty;
  ImmutableList<T> Add(T item); }
class ImmutableDictionary<K, V> : IReadOnlyDictionary<K, V> { static ImmutableDictionary<K, V> Empty;
  ImmutableDictionary<K, V> Add(K key, V value); ImmutableDictionary<K, V> SetItem(K key, V value); }
class ImmutableArray { static ImmutableArray<T> Create<T>(params T[] items); }
class ImmutableList { static ImmutableList<T> Create<T>(params T[] items); }
static class CollectionExtensions {
  static V GetValueOrDefault<K, V>(this IReadOnlyDictionary<K, V> map, K key,
  V otherwise = default); static Span<T> AsSpan<T>(this T[] items, params object[] a);
  static ReadOnlySpan<char> AsSpan(this string text, params object[] a); }
