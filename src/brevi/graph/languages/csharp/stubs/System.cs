// The types of System, as far as they carry the project's own or choose among its overloads.
// Namespaces are left out, and `params object[] a` stands for all the overloads of a method.
class Object { string ToString(); bool Equals(object o); int GetHashCode(); Type GetType();
  static bool Equals(object a, object b); static bool ReferenceEquals(object a, object b);
  object MemberwiseClone(); }
struct Void { }
class Enum : IComparable, IFormattable, IConvertible { bool HasFlag(Enum flag);
  static T Parse<T>(params object[] a); static T[] GetValues<T>();
  static bool TryParse<T>(string s, out T result); }
class Delegate { }
class Attribute { }
class EventArgs { static EventArgs Empty; }
struct Range : IEquatable<Range> { }
struct Nullable<T> { T Value; bool HasValue; T GetValueOrDefault(params object[] a); }
class Nullable { static Type GetUnderlyingType(Type type); }
class Lazy<T> { Lazy(Func<T> make, params object[] a); T Value; }
class WeakReference<T> { bool TryGetTarget(out T target); }
class AsyncLocal<T> { T Value; }
class ThreadLocal<T> : IDisposable { ThreadLocal(Func<T> make); T Value; }
interface IDisposable { void Dispose(); }
interface IAsyncDisposable { ValueTask DisposeAsync(); }
interface IComparable { int CompareTo(object other); }
interface IComparable<in T> { int CompareTo(T other); }
interface IEquatable<T> { bool Equals(T other); }
interface IFormattable { string ToString(string format, IFormatProvider provider); }
interface IConvertible { }
interface IFormatProvider { object GetFormat(Type type); }
interface IObserver<in T> { void OnNext(T value); void OnError(Exception e); void OnCompleted(); }
interface IProgress<in T> { void Report(T value); }
class Progress<T> : IProgress<T> { Progress(Action<T> handler); }
class CultureInfo : IFormatProvider {
  static CultureInfo InvariantCulture, CurrentCulture, CurrentUICulture; string Name; }
class FormattableString : IFormattable { }
struct SByte : IComparable, IComparable<SByte>, IEquatable<SByte>, IFormattable, IConvertible {
  static SByte MinValue, MaxValue; static SByte Parse(params object[] a);
  static bool TryParse(string s, out SByte result); }
struct Byte : IComparable, IComparable<Byte>, IEquatable<Byte>, IFormattable, IConvertible {
  static Byte MinValue, MaxValue; static Byte Parse(params object[] a);
  static bool TryParse(string s, out Byte result); }
struct Int16 : IComparable, IComparable<Int16>, IEquatable<Int16>, IFormattable, IConvertible {
  static Int16 MinValue, MaxValue; static Int16 Parse(params object[] a);
  static bool TryParse(string s, out Int16 result); }
struct UInt16 : IComparable, IComparable<UInt16>, IEquatable<UInt16>, IFormattable, IConvertible {
  static UInt16 MinValue, MaxValue; static UInt16 Parse(params object[] a);
  static bool TryParse(string s, out UInt16 result); }
struct Int32 : IComparable, IComparable<Int32>, IEquatable<Int32>, IFormattable, IConvertible {
  static Int32 MinValue, MaxValue; static Int32 Parse(params object[] a);
  static bool TryParse(string s, out Int32 result); }
struct UInt32 : IComparable, IComparable<UInt32>, IEquatable<UInt32>, IFormattable, IConvertible {
  static UInt32 MinValue, MaxValue; static UInt32 Parse(params object[] a);
  static bool TryParse(string s, out UInt32 result); }
struct Int64 : IComparable, IComparable<Int64>, IEquatable<Int64>, IFormattable, IConvertible {
  static Int64 MinValue, MaxValue; static Int64 Parse(params object[] a);
  static bool TryParse(string s, out Int64 result); }
struct UInt64 : IComparable, IComparable<UInt64>, IEquatable<UInt64>, IFormattable, IConvertible {
  static UInt64 MinValue, MaxValue; static UInt64 Parse(params object[] a);
  static bool TryParse(string s, out UInt64 result); }
struct Single : IComparable, IComparable<Single>, IEquatable<Single>, IFormattable, IConvertible {
  static Single MinValue, MaxValue, NaN, PositiveInfinity, NegativeInfinity;
  static Single Parse(params object[] a);
  static bool TryParse(string s, out Single result); }
struct Double : IComparable, IComparable<Double>, IEquatable<Double>, IFormattable, IConvertible {
  static Double MinValue, MaxValue, NaN, PositiveInfinity, NegativeInfinity;
  static Double Parse(params object[] a);
  static bool TryParse(string s, out Double result); }
struct Decimal : IComparable, IComparable<Decimal>, IEquatable<Decimal>, IFormattable,
  IConvertible { static Decimal MinValue, MaxValue; static Decimal Parse(params object[] a);
  static bool TryParse(string s, out Decimal result); }
struct Char : IComparable, IComparable<Char>, IEquatable<Char>, IFormattable, IConvertible {
  static Char MinValue, MaxValue; static Char Parse(params object[] a);
  static bool TryParse(string s, out Char result); }
struct Boolean : IComparable, IComparable<Boolean>, IEquatable<Boolean>, IFormattable,
  IConvertible { static Boolean MinValue, MaxValue; static Boolean Parse(params object[] a);
  static bool TryParse(string s, out Boolean result); }
sealed class String : IEnumerable<char>, IComparable, IComparable<string>, IEquatable<string>,
  IConvertible { static string Empty; int Length; char this[int i] { get;
  } static string Format(params object[] a); static string Join(params object[] a);
  static string Concat(params object[] a); static bool IsNullOrEmpty(params object[] a);
  static bool IsNullOrWhiteSpace(params object[] a); string Substring(int start, int length = 0);
  string Replace(string a, string b); string Replace(char a, char b);
  string Trim(params object[] a); string TrimStart(params object[] a);
  string TrimEnd(params object[] a); string ToLower(params object[] a);
  string ToUpper(params object[] a); string ToLowerInvariant(params object[] a);
  string ToUpperInvariant(params object[] a); string PadLeft(params object[] a);
  string PadRight(params object[] a); string Insert(params object[] a);
  string Remove(params object[] a); bool Contains(params object[] a);
  bool StartsWith(params object[] a); bool EndsWith(params object[] a);
  int IndexOf(params object[] a); int LastIndexOf(params object[] a);
  string[] Split(params object[] a); char[] ToCharArray();
  static implicit operator ReadOnlySpan<char>(string s); }
sealed class StringBuilder { int Length; StringBuilder Append(object value);
  StringBuilder Append(char c, int count); StringBuilder AppendLine(string line = null);
  StringBuilder AppendFormat(params object[] a); StringBuilder Insert(params object[] a);
  StringBuilder Clear(params object[] a); }
class Array : IList { int Length; static T[] Empty<T>();
  static T Find<T>(T[] items, Predicate<T> test);
  static void ForEach<T>(T[] items, Action<T> action); }
sealed class Vector_<out T> : Array, IList<T>, IReadOnlyList<T> { }
sealed class Matrix_<out T> : Array { }
struct Span<T> { int Length; T this[int i] { get; } Span<T> Slice(params object[] a);
  T[] ToArray(); static implicit operator Span<T>(T[] items);
  static implicit operator ReadOnlySpan<T>(Span<T> items); }
struct ReadOnlySpan<T> { int Length; T this[int i] { get;
  } ReadOnlySpan<T> Slice(params object[] a); T[] ToArray();
  static implicit operator ReadOnlySpan<T>(T[] items); }
struct Guid : IComparable, IComparable<Guid>, IEquatable<Guid>,
  IFormattable {
  static Guid Empty; static Guid NewGuid(params object[] a);
  static Guid Parse(params object[] a); }
struct TimeSpan : IComparable, IComparable<TimeSpan>, IEquatable<TimeSpan>,
  IFormattable {
  static TimeSpan Zero, MaxValue; static TimeSpan FromMilliseconds(params object[] a);
  static TimeSpan FromSeconds(params object[] a); static TimeSpan FromMinutes(params object[] a);
  static TimeSpan FromHours(params object[] a); static TimeSpan FromDays(params object[] a);
  double TotalMilliseconds, TotalSeconds, TotalMinutes, TotalHours, TotalDays; long Ticks; }
struct DateTime : IComparable, IComparable<DateTime>, IEquatable<DateTime>,
  IFormattable, IConvertible {
  static DateTime Now, UtcNow, Today, MinValue, MaxValue; DateTime Date;
  int Year, Month, Day, Hour, Minute, Second; long Ticks; DayOfWeek DayOfWeek;
  static DateTime Parse(params object[] a); DateTime ToUniversalTime(); DateTime ToLocalTime();
  DateTime AddSeconds(params object[] a); DateTime AddMinutes(params object[] a);
  DateTime AddHours(params object[] a); DateTime AddDays(params object[] a);
  DateTime AddMonths(params object[] a); DateTime AddYears(params object[] a);
  static TimeSpan operator -(DateTime a, DateTime b); }
struct DateTimeOffset : IComparable, IComparable<DateTimeOffset>, IEquatable<DateTimeOffset>,
  IFormattable {
  static DateTimeOffset Now, UtcNow;
  static implicit operator DateTimeOffset(DateTime time); }
class MemberInfo : ICustomAttributeProvider { string Name; Type DeclaringType; }
class Type : MemberInfo { string FullName, Namespace; Type BaseType; Assembly Assembly;
  Type[] GenericTypeArguments; Type[] GetGenericArguments(); Type[] GetInterfaces();
  bool IsAssignableFrom(Type other); bool IsSubclassOf(Type other); bool IsInstanceOfType(object o);
  MemberInfo[] GetMember(params object[] a);
  Type GetElementType(); Type GetGenericTypeDefinition(); Type MakeGenericType(params object[] a);
  PropertyInfo GetProperty(params object[] a); PropertyInfo[] GetProperties(params object[] a);
  FieldInfo GetField(params object[] a); FieldInfo[] GetFields(params object[] a);
  MethodInfo GetMethod(params object[] a); MethodInfo[] GetMethods(params object[] a);
  MemberInfo[] GetMembers(params object[] a); ConstructorInfo GetConstructor(params object[] a);
  ConstructorInfo[] GetConstructors(params object[] a); }
class TypeInfo : Type { Type AsType(); }
class PropertyInfo : MemberInfo { Type PropertyType; MethodInfo GetMethod, SetMethod;
  MethodInfo GetGetMethod(params object[] a); MethodInfo GetSetMethod(params object[] a); }
class FieldInfo : MemberInfo { Type FieldType; }
class MethodBase : MemberInfo { ParameterInfo[] GetParameters(); }
class MethodInfo : MethodBase { Type ReturnType; MethodInfo MakeGenericMethod(params object[] a); }
class ConstructorInfo : MethodBase { }
class ParameterInfo : ICustomAttributeProvider { string Name; Type ParameterType; }
class Assembly : ICustomAttributeProvider { static Assembly GetExecutingAssembly();
  static Assembly GetEntryAssembly(); IEnumerable<TypeInfo> DefinedTypes; Type[] GetTypes();
  Type[] GetExportedTypes(); }
interface ICustomAttributeProvider { }
static class Reflecting { static TypeInfo GetTypeInfo(this Type type);
  static T GetCustomAttribute<T>(this ICustomAttributeProvider p, params object[] a);
  static IEnumerable<T> GetCustomAttributes<T>(this ICustomAttributeProvider p, params object[] a); }
class Activator { static T CreateInstance<T>();
  static object CreateInstance(Type type, params object[] a); }
class JsonSerializer { static T Deserialize<T>(params object[] a);
  static string Serialize(params object[] a); }
class Exception { string Message, StackTrace; Exception InnerException; }
class AggregateException : Exception { }
class ApplicationException : Exception { }
class ArgumentException : Exception { }
class FormatException : Exception { }
class InvalidCastException : Exception { }
class InvalidOperationException : Exception { }
class IOException : Exception { }
class KeyNotFoundException : Exception { }
class NotImplementedException : Exception { }
class NotSupportedException : Exception { }
class NullReferenceException : Exception { }
class OperationCanceledException : Exception { }
class TimeoutException : Exception { }
class ArgumentNullException : ArgumentException { }
class ArgumentOutOfRangeException : ArgumentException { }
class TaskCanceledException : OperationCanceledException { }
class TextWriter : IDisposable { }
class StringWriter : TextWriter { }
class StreamWriter : TextWriter { }
class TextReader : IDisposable { }
class StringReader : TextReader { }
class StreamReader : TextReader { }
class Encoding { static Encoding UTF8, ASCII, Unicode; byte[] GetBytes(object text);
  string GetString(params object[] a); }
class Stream : IDisposable, IAsyncDisposable { }
class MemoryStream : Stream { }
class FileStream : Stream { }
class File { static FileStream OpenRead(string path); static FileStream Create(params object[] a);
  static string ReadAllText(params object[] a); static string[] ReadAllLines(params object[] a);
  static Task<string> ReadAllTextAsync(params object[] a); static byte[] ReadAllBytes(string path);
  static IEnumerable<string> ReadLines(params object[] a); }
class Path { static string Combine(params object[] a); static string Join(params object[] a);
  static string GetFileName(string path); static string GetFileNameWithoutExtension(string path);
  static string GetExtension(string path); static string GetDirectoryName(string path);
  static string GetFullPath(params object[] a); static string GetRelativePath(string a, string b); }
class Environment { static string NewLine, MachineName, CurrentDirectory;
  static int ProcessorCount, TickCount; static string GetEnvironmentVariable(params object[] a); }
class Console { static TextWriter Out, Error; static string ReadLine(); }
struct ValueTuple<T1, T2> : IComparable,
  IComparable<ValueTuple<T1, T2>>,
  IEquatable<ValueTuple<T1, T2>> {
  T1 Item1; T2 Item2; }
struct ValueTuple<T1, T2, T3> : IComparable,
  IComparable<ValueTuple<T1, T2, T3>>,
  IEquatable<ValueTuple<T1, T2, T3>> {
  T1 Item1; T2 Item2; T3 Item3; }
struct ValueTuple<T1, T2, T3, T4> : IComparable,
  IComparable<ValueTuple<T1, T2, T3, T4>>,
  IEquatable<ValueTuple<T1, T2, T3, T4>> {
  T1 Item1; T2 Item2; T3 Item3; T4 Item4; }
struct ValueTuple<T1, T2, T3, T4, T5> : IComparable,
  IComparable<ValueTuple<T1, T2, T3, T4, T5>>,
  IEquatable<ValueTuple<T1, T2, T3, T4, T5>> {
  T1 Item1; T2 Item2; T3 Item3; T4 Item4; T5 Item5; }
struct ValueTuple<T1, T2, T3, T4, T5, T6> : IComparable,
  IComparable<ValueTuple<T1, T2, T3, T4, T5, T6>>,
  IEquatable<ValueTuple<T1, T2, T3, T4, T5, T6>> {
  T1 Item1; T2 Item2; T3 Item3; T4 Item4; T5 Item5; T6 Item6; }
struct ValueTuple<T1, T2, T3, T4, T5, T6, T7> : IComparable,
  IComparable<ValueTuple<T1, T2, T3, T4, T5, T6, T7>>,
  IEquatable<ValueTuple<T1, T2, T3, T4, T5, T6, T7>> {
  T1 Item1; T2 Item2; T3 Item3; T4 Item4; T5 Item5; T6 Item6; T7 Item7; }
class Tuple { static Tuple<T1> Create<T1>(T1 a); static Tuple<T1, T2> Create<T1, T2>(T1 a, T2 b); }
class Tuple<T1> : IComparable { T1 Item1; }
class Tuple<T1, T2> : IComparable { T1 Item1; T2 Item2; }
class Tuple<T1, T2, T3> : IComparable { T1 Item1; T2 Item2; T3 Item3; }
class Tuple<T1, T2, T3, T4> : IComparable { T1 Item1; T2 Item2; T3 Item3; T4 Item4; }
delegate void Action();
delegate R Func<out R>();
delegate void Action<in T1>(T1 a1);
delegate R Func<in T1, out R>(T1 a1);
delegate void Action<in T1, in T2>(T1 a1, T2 a2);
delegate R Func<in T1, in T2, out R>(T1 a1, T2 a2);
delegate void Action<in T1, in T2, in T3>(T1 a1, T2 a2, T3 a3);
delegate R Func<in T1, in T2, in T3, out R>(T1 a1, T2 a2, T3 a3);
delegate void Action<in T1, in T2, in T3, in T4>(T1 a1, T2 a2, T3 a3, T4 a4);
delegate R Func<in T1, in T2, in T3, in T4, out R>(T1 a1, T2 a2, T3 a3, T4 a4);
delegate void Action<in T1, in T2, in T3, in T4, in T5>(T1 a1, T2 a2, T3 a3, T4 a4, T5 a5);
delegate R Func<in T1, in T2, in T3, in T4, in T5, out R>(T1 a1, T2 a2, T3 a3, T4 a4, T5 a5);
delegate bool Predicate<in T>(T item);
delegate int Comparison<in T>(T a, T b);
delegate void EventHandler(object sender, EventArgs e);
delegate void EventHandler<T>(object sender, T e);
class Expression { Type Type; }
class LambdaExpression : Expression { Expression Body; }
sealed class Expression<T> : LambdaExpression { T Compile(); }
struct CancellationTokenRegistration : IDisposable, IAsyncDisposable { }
struct CancellationToken : IEquatable<CancellationToken> {
  CancellationTokenRegistration Register(params object[] a); static CancellationToken None; }
class CancellationTokenSource : IDisposable { CancellationToken Token; }
struct TaskAwaiter<T> { T GetResult(); }
class Task { static Task CompletedTask; AggregateException Exception; Task ConfigureAwait(bool b);
  static Task Delay(params object[] a); static Task<T> FromResult<T>(T result);
  static Task Run(Action work, CancellationToken c = default);
  static Task Run(Func<Task> work, CancellationToken c = default);
  static Task<T> Run<T>(Func<T> work, CancellationToken c = default);
  static Task<T> Run<T>(Func<Task<T>> work, CancellationToken c = default);
  static Task<T[]> WhenAll<T>(IEnumerable<Task<T>> tasks);
  static Task<T[]> WhenAll<T>(Task<T> a, Task<T> b, params Task<T>[] others);
  static Task<Task<T>> WhenAny<T>(IEnumerable<Task<T>> tasks); }
class Task<T> : Task { T Result; Task<T> ConfigureAwait(bool b);
  Task<T> WaitAsync(params object[] a); TaskAwaiter<T> GetAwaiter();
  Task<R> ContinueWith<R>(Func<Task<T>, R> next); Task ContinueWith(Action<Task<T>> next); }
struct ValueTask { static ValueTask CompletedTask; ValueTask ConfigureAwait(bool b);
  Task AsTask(); static ValueTask<T> FromResult<T>(T result); }
struct ValueTask<T> { T Result; ValueTask<T> ConfigureAwait(bool b); Task<T> AsTask();
  TaskAwaiter<T> GetAwaiter(); }
class TaskCompletionSource<T> { Task<T> Task; void SetResult(T result); }
class Parallel { static void ForEach<T>(IEnumerable<T> items, Action<T> body);
  static void ForEach<T>(IEnumerable<T> items, ParallelOptions options, Action<T> body);
  static Task ForEachAsync<T>(IEnumerable<T> items, Func<T, CancellationToken, ValueTask> body);
  static Task ForEachAsync<T>(IEnumerable<T> items, object options,
  Func<T, CancellationToken, ValueTask> body); }
class Channel { static Channel<T> CreateBounded<T>(params object[] a);
  static Channel<T> CreateUnbounded<T>(params object[] a); }
class Channel<T> { ChannelReader<T> Reader; ChannelWriter<T> Writer; }
class ChannelReader<T> { ValueTask<T> ReadAsync(params object[] a); bool TryRead(out T item);
  IAsyncEnumerable<T> ReadAllAsync(params object[] a); }
class ActivitySource : IDisposable { Activity StartActivity(params object[] a); }
class Activity : IDisposable { static Activity Current; }
class Math { static double PI, E; static T Abs<T>(T x); static T Min<T>(T a, T b);
  static T Max<T>(T a, T b); static double Sqrt(double x); static double Pow(double x, double y); }
class Convert { static int ToInt32(params object[] a); static long ToInt64(params object[] a);
  static double ToDouble(params object[] a); static decimal ToDecimal(params object[] a);
  static bool ToBoolean(params object[] a); static string ToBase64String(params object[] a); }
