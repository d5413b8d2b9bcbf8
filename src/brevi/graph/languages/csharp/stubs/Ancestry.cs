// Families of standard types to whose root a project adds extension methods.
interface IDbConnection : IDisposable { IDbCommand CreateCommand();
  IDbTransaction BeginTransaction(params object[] a); }
interface IDbTransaction : IDisposable { IDbConnection Connection; }
interface IDbCommand : IDisposable { IDataReader ExecuteReader(params object[] a); }
interface IDataRecord { }
interface IDataReader : IDataRecord, IDisposable { }
class DbConnection : IDbConnection, IAsyncDisposable { DbCommand CreateCommand();
  DbTransaction BeginTransaction(params object[] a); }
class DbTransaction : IDbTransaction, IAsyncDisposable { DbConnection Connection; }
class DbCommand : IDbCommand, IAsyncDisposable { DbDataReader ExecuteReader(params object[] a);
  Task<DbDataReader> ExecuteReaderAsync(params object[] a); }
class DbDataReader : IDataReader, IEnumerable, IAsyncDisposable { }
class MySqlConnection : DbConnection { }
class NpgsqlConnection : DbConnection { }
class OleDbConnection : DbConnection { }
class SqlConnection : DbConnection { }
class SqliteConnection : DbConnection { }
class SqlDataReader : DbDataReader { }
interface IPrincipal { IIdentity Identity; }
interface IIdentity { string Name; }
class ClaimsPrincipal : IPrincipal { }
class ClaimsIdentity : IIdentity { }
class FileSystemInfo { string Name, FullName; }
class DirectoryInfo : FileSystemInfo { }
class FileInfo : FileSystemInfo { }
class XObject { XElement Parent; }
class XNode : XObject { }
class XAttribute : XObject { string Value; }
class XContainer : XNode { XElement Element(object name);
  IEnumerable<XElement> Elements(params object[] a);
  IEnumerable<XElement> Descendants(params object[] a); }
class XElement : XContainer { string Value; XAttribute Attribute(object name); }
class XDocument : XContainer { XElement Root; }
class MemberExpression : Expression { Expression Expression; MemberInfo Member; }
class UnaryExpression : Expression { Expression Operand; }
class BinaryExpression : Expression { Expression Left, Right; }
class MethodCallExpression : Expression { Expression Object; MethodInfo Method; }
class ParameterExpression : Expression { }
class ConstantExpression : Expression { }
