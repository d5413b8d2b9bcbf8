// Dependency injection and hosting, through which applications reach their own services.
interface IServiceProvider { object GetService(Type type); }
class ServiceProvider : IServiceProvider, IDisposable { }
interface IServiceScope : IDisposable { IServiceProvider ServiceProvider; }
interface IServiceScopeFactory { IServiceScope CreateScope(); IServiceScope CreateAsyncScope(); }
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
interface IHostEnvironment { string EnvironmentName, ContentRootPath; }
interface ILogger { }
interface ILogger<out T> : ILogger { }
interface ILoggerFactory : IDisposable { ILogger CreateLogger(object category);
  ILogger<T> CreateLogger<T>(); }
interface ILoggingBuilder { IServiceCollection Services; }
interface IHostApplicationBuilder { IServiceCollection Services; ILoggingBuilder Logging;
  ConfigurationManager Configuration; IHostEnvironment Environment; }
class HostApplicationBuilder : IHostApplicationBuilder { IHost Build(); }
class HostBuilderContext { IConfiguration Configuration; IHostEnvironment HostingEnvironment; }
interface IHostBuilder { IHost Build();
  IHostBuilder ConfigureServices(Action<IServiceCollection> configure);
  IHostBuilder ConfigureServices(Action<HostBuilderContext, IServiceCollection> configure);
  IHostBuilder ConfigureLogging(Action<ILoggingBuilder> configure);
  IHostBuilder ConfigureLogging(Action<HostBuilderContext, ILoggingBuilder> configure);
  IHostBuilder ConfigureAppConfiguration(Action<IConfigurationBuilder> configure);
  IHostBuilder ConfigureAppConfiguration(Action<HostBuilderContext, IConfigurationBuilder> c); }
class HostBuilder : IHostBuilder { }
class Host { static HostApplicationBuilder CreateApplicationBuilder(params object[] a);
  static IHostBuilder CreateDefaultBuilder(params object[] a); }
class OptionsBuilder<T> { IServiceCollection Services; OptionsBuilder<T> Configure(Action<T> change);
  OptionsBuilder<T> Validate(Func<T, bool> test, string message = null);
  OptionsBuilder<T> Bind(params object[] a); OptionsBuilder<T> BindConfiguration(params object[] a); }
interface IMemoryCache : IDisposable { T Get<T>(object key); bool TryGetValue<T>(object key, out T v);
  T GetOrCreate<T>(object key, Func<ICacheEntry, T> make);
  Task<T> GetOrCreateAsync<T>(object key, Func<ICacheEntry, Task<T>> make); }
class HttpClient : HttpMessageInvoker, IDisposable {
  Task<HttpResponseMessage> GetAsync(params object[] a);
  Task<HttpResponseMessage> PostAsync(params object[] a);
  Task<HttpResponseMessage> PutAsync(params object[] a);
  Task<HttpResponseMessage> DeleteAsync(params object[] a);
  Task<HttpResponseMessage> SendAsync(params object[] a); }
class HttpResponseMessage : IDisposable { HttpContent Content;
  HttpResponseMessage EnsureSuccessStatusCode(); }
class HttpContent : IDisposable { Task<string> ReadAsStringAsync(params object[] a); }
interface IHttpClientFactory { HttpClient CreateClient(params object[] a); }
static class Fetching { static Task<T> GetFromJsonAsync<T>(this HttpClient c, params object[] a);
  static Task<HttpResponseMessage> PostAsJsonAsync(this HttpClient c, params object[] a);
  static Task<HttpResponseMessage> PutAsJsonAsync(this HttpClient c, params object[] a);
  static Task<T> ReadFromJsonAsync<T>(this HttpContent c, params object[] a); }
static class Resolving { static T GetService<T>(this IServiceProvider p);
  static T GetRequiredService<T>(this IServiceProvider p);
  static IEnumerable<T> GetServices<T>(this IServiceProvider p);
  static T GetKeyedService<T>(this IServiceProvider p, object key);
  static T GetRequiredKeyedService<T>(this IServiceProvider p, object key);
  static IEnumerable<T> GetKeyedServices<T>(this IServiceProvider p, object key);
  static IServiceScope CreateAsyncScope(this IServiceProvider p);
  static IServiceCollection AddLogging(this IServiceCollection s, params object[] a);
  static IServiceCollection AddMemoryCache(this IServiceCollection s, params object[] a);
  static IServiceCollection AddOptions(this IServiceCollection s);
  static OptionsBuilder<T> AddOptions<T>(this IServiceCollection s, params object[] a);
  static IServiceCollection AddHttpClient(this IServiceCollection s);
  static IHttpClientBuilder AddHttpClient(this IServiceCollection s, string name, params object[] a);
  static IHttpClientBuilder AddHttpClient<T>(this IServiceCollection s, params object[] a);
  static IHttpClientBuilder AddHttpClient<T, U>(this IServiceCollection s, params object[] a);
  static IServiceCollection AddHostedService<T>(this IServiceCollection s, params object[] a);
  static IServiceCollection Configure<T>(this IServiceCollection s, IConfiguration section);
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
