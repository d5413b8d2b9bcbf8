// System.Linq.
interface IGrouping<out K, out T> : IEnumerable<T> { K Key; }
interface ILookup<K, T> : IEnumerable<IGrouping<K, T>> { IEnumerable<T> this[K key] { get; } }
interface IOrderedEnumerable<out T> : IEnumerable<T> { }
interface IQueryable : IEnumerable { }
interface IQueryable<out T> : IEnumerable<T>, IQueryable { }
interface IOrderedQueryable<out T> : IQueryable<T> { }
static class Enumerable {
  static IEnumerable<T> Empty<T>();
  static IEnumerable<T> Repeat<T>(T item, int count);
  static IEnumerable<int> Range(int start, int count);
  static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, bool> test);
  static IEnumerable<T> SkipWhile<T>(this IEnumerable<T> s, Func<T, bool> test);
  static IEnumerable<T> TakeWhile<T>(this IEnumerable<T> s, Func<T, bool> test);
  static IEnumerable<T> Where<T>(this IEnumerable<T> s, Func<T, int, bool> test);
  static IEnumerable<T> Skip<T>(this IEnumerable<T> s, int count);
  static IEnumerable<T> Take<T>(this IEnumerable<T> s, int count);
  static IEnumerable<T> SkipLast<T>(this IEnumerable<T> s, int count);
  static IEnumerable<T> TakeLast<T>(this IEnumerable<T> s, int count);
  static IEnumerable<T> Reverse<T>(this IEnumerable<T> s);
  static IEnumerable<T> AsEnumerable<T>(this IEnumerable<T> s);
  static IEnumerable<T> AsParallel<T>(this IEnumerable<T> s);
  static IEnumerable<T> Distinct<T>(this IEnumerable<T> s, object comparer = null);
  static IEnumerable<T> Append<T>(this IEnumerable<T> s, T item = default);
  static IEnumerable<T> Prepend<T>(this IEnumerable<T> s, T item = default);
  static IEnumerable<T> DefaultIfEmpty<T>(this IEnumerable<T> s, T item = default);
  static IEnumerable<T> Concat<T>(this IEnumerable<T> s, IEnumerable<T> other,
  object comparer = null);
  static IEnumerable<T> Union<T>(this IEnumerable<T> s, IEnumerable<T> other,
  object comparer = null);
  static IEnumerable<T> Except<T>(this IEnumerable<T> s, IEnumerable<T> other,
  object comparer = null);
  static IEnumerable<T> Intersect<T>(this IEnumerable<T> s, IEnumerable<T> other,
  object comparer = null);
  static IEnumerable<T> DistinctBy<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static T First<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static T FirstOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static T Last<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static T LastOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static T Single<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static T SingleOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static T FirstOrDefault<T>(this IEnumerable<T> s, T otherwise);
  static T FirstOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test, T otherwise);
  static T SingleOrDefault<T>(this IEnumerable<T> s, Func<T, bool> test, T otherwise);
  static long LongCount<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static IEnumerable<(int Index, T Item)> Index<T>(this IEnumerable<T> s);
  static IEnumerable<T> ExceptBy<T, K>(this IEnumerable<T> s, IEnumerable other, Func<T, K> key);
  static IEnumerable<T> IntersectBy<T, K>(this IEnumerable<T> s, IEnumerable other, Func<T, K> key);
  static IEnumerable<T> UnionBy<T, K>(this IEnumerable<T> s, IEnumerable other, Func<T, K> key);
  static IEnumerable<R> GroupBy<T, K, R>(this IEnumerable<T> s, Func<T, K> key,
  Func<K, IEnumerable<T>, R> result);
  static IEnumerable<R> GroupJoin<T, U, K, R>(this IEnumerable<T> s, IEnumerable<U> other,
  Func<T, K> a, Func<U, K> b, Func<T, IEnumerable<U>, R> join);
  static ILookup<K, V> ToLookup<T, K, V>(this IEnumerable<T> s, Func<T, K> key, Func<T, V> value);
  static T ElementAt<T>(this IEnumerable<T> s, int i);
  static T ElementAtOrDefault<T>(this IEnumerable<T> s, int i);
  static T Min<T>(this IEnumerable<T> s);
  static T Max<T>(this IEnumerable<T> s);
  static T MinBy<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static T MaxBy<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static R Min<T, R>(this IEnumerable<T> s, Func<T, R> select);
  static R Max<T, R>(this IEnumerable<T> s, Func<T, R> select);
  static R Sum<T, R>(this IEnumerable<T> s, Func<T, R> select);
  static R Average<T, R>(this IEnumerable<T> s, Func<T, R> select);
  static T Sum<T>(this IEnumerable<T> s);
  static bool Any<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static bool All<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static int Count<T>(this IEnumerable<T> s, Func<T, bool> test = null);
  static bool Contains<T>(this IEnumerable<T> s, T item);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, R> select);
  static IEnumerable<R> Select<T, R>(this IEnumerable<T> s, Func<T, int, R> select);
  static IEnumerable<R> SelectMany<T, R>(this IEnumerable<T> s, Func<T, IEnumerable<R>> select);
  static IEnumerable<R> SelectMany<T, C, R>(this IEnumerable<T> s, Func<T, IEnumerable<C>> f,
  Func<T, C, R> g);
  static IOrderedEnumerable<T> OrderBy<T, K>(this IEnumerable<T> s, Func<T, K> key,
  object comparer = null);
  static IOrderedEnumerable<T> OrderByDescending<T, K>(this IEnumerable<T> s, Func<T, K> key,
  object comparer = null);
  static IOrderedEnumerable<T> ThenBy<T, K>(this IEnumerable<T> s, Func<T, K> key,
  object comparer = null);
  static IOrderedEnumerable<T> ThenByDescending<T, K>(this IEnumerable<T> s, Func<T, K> key,
  object comparer = null);
  static IOrderedEnumerable<T> Order<T>(this IEnumerable<T> s);
  static IEnumerable<IGrouping<K, T>> GroupBy<T, K>(this IEnumerable<T> s, Func<T, K> key,
  IEqualityComparer<K> comparer = null);
  static IEnumerable<IGrouping<K, V>> GroupBy<T, K, V>(this IEnumerable<T> s, Func<T, K> key,
  Func<T, V> value);
  static ILookup<K, T> ToLookup<T, K>(this IEnumerable<T> s, Func<T, K> key);
  static Dictionary<K, T> ToDictionary<T, K>(this IEnumerable<T> s, Func<T, K> key,
  IEqualityComparer<K> comparer = null);
  static Dictionary<K, V> ToDictionary<T, K, V>(this IEnumerable<T> s, Func<T, K> key, Func<T,
  V> value, object comparer = null);
  static List<T> ToList<T>(this IEnumerable<T> s);
  static T[] ToArray<T>(this IEnumerable<T> s);
  static HashSet<T> ToHashSet<T>(this IEnumerable<T> s, object comparer = null);
  static ImmutableArray<T> ToImmutableArray<T>(this IEnumerable<T> s);
  static ImmutableList<T> ToImmutableList<T>(this IEnumerable<T> s);
  static IQueryable<T> AsQueryable<T>(this IEnumerable<T> s);
  static IEnumerable<T[]> Chunk<T>(this IEnumerable<T> s, int size);
  static IEnumerable<T> Cast<T>(this IEnumerable s);
  static IEnumerable<T> OfType<T>(this IEnumerable s);
  static T Aggregate<T>(this IEnumerable<T> s, Func<T, T, T> step);
  static R Aggregate<T, R>(this IEnumerable<T> s, R seed, Func<R, T, R> step);
  static IEnumerable<(T First, U Second)> Zip<T, U>(this IEnumerable<T> s, IEnumerable<U> other);
  static IEnumerable<R> Zip<T, U, R>(this IEnumerable<T> s, IEnumerable<U> other, Func<T, U,
  R> join);
  static IEnumerable<R> Join<T, U, K, R>(this IEnumerable<T> s, IEnumerable<U> other, Func<T,
  K> a, Func<U, K> b, Func<T, U, R> join);
}
static class Queryable {
  static IQueryable<T> Where<T>(this IQueryable<T> s, Expression<Func<T, bool>> test);
  static IQueryable<R> Select<T, R>(this IQueryable<T> s, Expression<Func<T, R>> select);
  static IQueryable<R> SelectMany<T, R>(this IQueryable<T> s, Expression<Func<T, IEnumerable<R>>> f);
  static IOrderedQueryable<T> OrderBy<T, K>(this IQueryable<T> s, Expression<Func<T, K>> key);
  static IOrderedQueryable<T> OrderByDescending<T, K>(this IQueryable<T> s,
  Expression<Func<T, K>> key);
  static IOrderedQueryable<T> ThenBy<T, K>(this IQueryable<T> s, Expression<Func<T, K>> key);
  static IOrderedQueryable<T> ThenByDescending<T, K>(this IQueryable<T> s,
  Expression<Func<T, K>> key);
  static IQueryable<IGrouping<K, T>> GroupBy<T, K>(this IQueryable<T> s, Expression<Func<T, K>> key);
  static IQueryable<R> Join<T, U, K, R>(this IQueryable<T> s, IEnumerable<U> other,
  Expression<Func<T, K>> a, Expression<Func<U, K>> b, Expression<Func<T, U, R>> join);
  static IQueryable<T> Concat<T>(this IQueryable<T> s, IEnumerable<T> other);
  static IQueryable<T> Union<T>(this IQueryable<T> s, IEnumerable<T> other);
  static IQueryable<T> Distinct<T>(this IQueryable<T> s);
  static IQueryable<T> OfType<T>(this IQueryable s);
  static IQueryable<T> Skip<T>(this IQueryable<T> s, int count);
  static IQueryable<T> Take<T>(this IQueryable<T> s, int count);
}
