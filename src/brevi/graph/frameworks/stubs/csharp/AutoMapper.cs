// AutoMapper, which gives the type that it is asked for.
interface IMapper { T Map<T>(params object[] a); T Map<S, T>(params object[] a); }
static class Projecting { static IQueryable<T> ProjectTo<T>(this IQueryable s, params object[] a); }
