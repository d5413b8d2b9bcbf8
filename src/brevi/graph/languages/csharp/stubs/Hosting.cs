// Dependency injection and hosting, through which applications reach their own services.
interface IServiceProvider { object GetService(Type type); }
class ServiceProvider : IServiceProvider, IDisposable { }
interface IServiceScope : IDisposable { IServiceProvider ServiceProvider; }
interface IServiceScopeFactory { IServiceScope CreateScope(); }
interface IServiceCollection { }
class ServiceCollection : IServiceCollection { }
interface IOptions<out T> { T Value; }
interface IOptionsSnapshot<out T> : IOptions<T> { T Get(string name); }
interface IOptionsMonitor<out T> { T CurrentValue; T Get(string name); }
interface IConfiguration { string this[string key] { get;
  } IConfigurationSection GetSection(string key); }
interface IConfigurationSection : IConfiguration { }
interface IConfigurationRoot : IConfiguration { }
interface IConfigurationBuilder { IConfigurationRoot Build(); }
class ConfigurationBuilder : IConfigurationBuilder { }
class ConfigurationManager : IConfigurationBuilder, IConfigurationRoot { }
interface IHost : IDisposable { IServiceProvider Services; }
interface IHostApplicationBuilder { IServiceCollection Services;
  ConfigurationManager Configuration; }
class HostApplicationBuilder : IHostApplicationBuilder { IHost Build(); }
class Host { static HostApplicationBuilder CreateApplicationBuilder(params object[] a); }
interface IApplicationBuilder { IServiceProvider ApplicationServices; }
interface IEndpointRouteBuilder { IServiceProvider ServiceProvider; }
class WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build(); }
class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder {
  static WebApplicationBuilder CreateBuilder(params object[] a);
  static WebApplicationBuilder CreateSlimBuilder(params object[] a); IConfiguration Configuration; }
class HttpContext { HttpRequest Request; HttpResponse Response; IServiceProvider RequestServices;
  IDictionary<object, object> Items; ClaimsPrincipal User; CancellationToken RequestAborted; }
class DefaultHttpContext : HttpContext { }
delegate Task RequestDelegate(HttpContext context);
static class Resolving { static T GetService<T>(this IServiceProvider p);
  static T GetRequiredService<T>(this IServiceProvider p);
  static IEnumerable<T> GetServices<T>(this IServiceProvider p);
  static IServiceScope CreateScope(this IServiceProvider p);
  static ServiceProvider BuildServiceProvider(this IServiceCollection s, params object[] a);
  static T Get<T>(this IConfiguration section);
  static IServiceCollection Configure<T>(this IServiceCollection s, Action<T> configure);
  static IServiceCollection AddSingleton(this IServiceCollection s, object a, object b = null);
  static IServiceCollection AddSingleton<T>(this IServiceCollection s);
  static IServiceCollection AddSingleton<T>(this IServiceCollection s, Func<IServiceProvider,
  T> make); static IServiceCollection AddSingleton<T, U>(this IServiceCollection s);
  static IServiceCollection AddScoped(this IServiceCollection s, object a, object b = null);
  static IServiceCollection AddScoped<T>(this IServiceCollection s);
  static IServiceCollection AddScoped<T>(this IServiceCollection s, Func<IServiceProvider,
  T> make); static IServiceCollection AddScoped<T, U>(this IServiceCollection s);
  static IServiceCollection AddTransient(this IServiceCollection s, object a, object b = null);
  static IServiceCollection AddTransient<T>(this IServiceCollection s);
  static IServiceCollection AddTransient<T>(this IServiceCollection s, Func<IServiceProvider,
  T> make); static IServiceCollection AddTransient<T, U>(this IServiceCollection s); }
