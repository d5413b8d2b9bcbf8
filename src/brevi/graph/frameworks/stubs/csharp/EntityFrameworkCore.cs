// Entity Framework Core, whose queries hand back the project's entities.
class DbContext : IDisposable, IAsyncDisposable { DbSet<T> Set<T>(); EntityEntry<T> Entry<T>(T item);
  ChangeTracker ChangeTracker; DatabaseFacade Database; }
class DbSet<T> : IQueryable<T> { T Find(params object[] a); ValueTask<T> FindAsync(params object[] a);
  EntityEntry<T> Add(T item); }
class EntityEntry<T> : EntityEntry { T Entity; }
class ChangeTracker { IEnumerable<EntityEntry> Entries(); IEnumerable<EntityEntry<T>> Entries<T>(); }
static class Querying {
  static IQueryable<T> Include<T>(this IQueryable<T> s, Expression<Func<T, object>> path);
  static IQueryable<T> Include<T>(this IQueryable<T> s, string path);
  static IQueryable<T> ThenInclude<T>(this IQueryable<T> s, params object[] a);
  static IQueryable<T> AsNoTracking<T>(this IQueryable<T> s, params object[] a);
  static IQueryable<T> AsTracking<T>(this IQueryable<T> s, params object[] a);
  static IQueryable<T> AsSplitQuery<T>(this IQueryable<T> s, params object[] a);
  static IQueryable<T> AsSingleQuery<T>(this IQueryable<T> s, params object[] a);
  static IQueryable<T> IgnoreQueryFilters<T>(this IQueryable<T> s, params object[] a);
  static IQueryable<T> TagWith<T>(this IQueryable<T> s, params object[] a);
  static IAsyncEnumerable<T> AsAsyncEnumerable<T>(this IQueryable<T> s);
  static Task<List<T>> ToListAsync<T>(this IQueryable<T> s, params object[] a);
  static Task<T[]> ToArrayAsync<T>(this IQueryable<T> s, params object[] a);
  static Task<T> FirstAsync<T>(this IQueryable<T> s, CancellationToken c = default);
  static Task<T> FirstOrDefaultAsync<T>(this IQueryable<T> s, CancellationToken c = default);
  static Task<T> SingleAsync<T>(this IQueryable<T> s, CancellationToken c = default);
  static Task<T> SingleOrDefaultAsync<T>(this IQueryable<T> s, CancellationToken c = default);
  static Task<T> LastOrDefaultAsync<T>(this IQueryable<T> s, CancellationToken c = default);
  static Task<T> FirstAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<T> FirstOrDefaultAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<T> SingleAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<T> SingleOrDefaultAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<T> LastOrDefaultAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<bool> AnyAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<bool> AllAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<int> CountAsync<T>(this IQueryable<T> s, Expression<Func<T, bool>> test,
  params object[] a);
  static Task<int> CountAsync<T>(this IQueryable<T> s, CancellationToken c = default);
  static Task<Dictionary<K, T>> ToDictionaryAsync<T, K>(this IQueryable<T> s, Func<T, K> key,
  CancellationToken c = default);
}
