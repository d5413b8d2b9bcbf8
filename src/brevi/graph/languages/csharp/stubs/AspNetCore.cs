// ASP.NET Core: what an application's own extension methods are called on.
interface IApplicationBuilder { IServiceProvider ApplicationServices;
  IApplicationBuilder Use(Func<HttpContext, Func<Task>, Task> middleware); }
class ApplicationBuilder : IApplicationBuilder { }
interface IWebHostBuilder { IWebHostBuilder Configure(Action<IApplicationBuilder> configure);
  IWebHostBuilder ConfigureServices(Action<IServiceCollection> configure);
  IWebHostBuilder ConfigureTestServices(Action<IServiceCollection> configure); }
class WebHostBuilder : IWebHostBuilder { }
interface IEndpointRouteBuilder { IServiceProvider ServiceProvider; }
interface IEndpointConventionBuilder { }
class RouteHandlerBuilder : IEndpointConventionBuilder { }
class RouteGroupBuilder : IEndpointRouteBuilder, IEndpointConventionBuilder { }
interface IWebHostEnvironment : IHostEnvironment { string WebRootPath; }
class WebApplicationBuilder : IHostApplicationBuilder { WebApplication Build();
  IWebHostEnvironment Environment; IHostBuilder Host; IWebHostBuilder WebHost; }
class WebApplication : IHost, IApplicationBuilder, IEndpointRouteBuilder {
  static WebApplication Create(params object[] a);
  static WebApplicationBuilder CreateBuilder(params object[] a);
  static WebApplicationBuilder CreateSlimBuilder(params object[] a); IConfiguration Configuration;
  IWebHostEnvironment Environment; ILogger Logger; }
class HttpContext { HttpRequest Request; HttpResponse Response; IServiceProvider RequestServices;
  IDictionary<object, object> Items; ClaimsPrincipal User; CancellationToken RequestAborted;
  ISession Session; }
class DefaultHttpContext : HttpContext { }
class HttpRequest { HttpContext HttpContext; IHeaderDictionary Headers; IQueryCollection Query;
  Stream Body; }
class HttpResponse { HttpContext HttpContext; IHeaderDictionary Headers; Stream Body; }
interface IHttpContextAccessor { HttpContext HttpContext; }
delegate Task RequestDelegate(HttpContext context);
class ControllerBase { ClaimsPrincipal User; HttpContext HttpContext; HttpRequest Request;
  HttpResponse Response; ModelStateDictionary ModelState; IUrlHelper Url; }
class Controller : ControllerBase, IDisposable { ITempDataDictionary TempData;
  ViewDataDictionary ViewData; }
class PageModel { ClaimsPrincipal User; HttpContext HttpContext; HttpRequest Request;
  HttpResponse Response; ModelStateDictionary ModelState; IUrlHelper Url;
  ITempDataDictionary TempData; ViewDataDictionary ViewData; }
class HubCallerContext { ClaimsPrincipal User; }
class Hub : IDisposable { HubCallerContext Context; }
static class Serving {
  static IServiceCollection AddAuthorization(this IServiceCollection s, params object[] a);
  static IServiceCollection AddCors(this IServiceCollection s, params object[] a);
  static IServiceCollection AddEndpointsApiExplorer(this IServiceCollection s, params object[] a);
  static IServiceCollection AddHttpContextAccessor(this IServiceCollection s, params object[] a);
  static IServiceCollection AddProblemDetails(this IServiceCollection s, params object[] a);
  static IServiceCollection AddRouting(this IServiceCollection s, params object[] a);
  static IMvcBuilder AddControllers(this IServiceCollection s, params object[] a);
  static IMvcBuilder AddControllersWithViews(this IServiceCollection s, params object[] a);
  static IMvcBuilder AddMvc(this IServiceCollection s, params object[] a);
  static IMvcBuilder AddRazorPages(this IServiceCollection s, params object[] a);
  static AuthenticationBuilder AddAuthentication(this IServiceCollection s, params object[] a);
  static IHealthChecksBuilder AddHealthChecks(this IServiceCollection s);
  static IApplicationBuilder UseAuthentication(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseAuthorization(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseCors(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseExceptionHandler(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseHttpsRedirection(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseRouting(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseStaticFiles(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseMiddleware<T>(this IApplicationBuilder b, params object[] a);
  static IApplicationBuilder UseEndpoints(this IApplicationBuilder b, Action<IEndpointRouteBuilder> c);
  static RouteGroupBuilder MapGroup(this IEndpointRouteBuilder b, params object[] a);
  static RouteHandlerBuilder MapGet(this IEndpointRouteBuilder b, params object[] a);
  static RouteHandlerBuilder MapPost(this IEndpointRouteBuilder b, params object[] a);
  static RouteHandlerBuilder MapPut(this IEndpointRouteBuilder b, params object[] a);
  static RouteHandlerBuilder MapPatch(this IEndpointRouteBuilder b, params object[] a);
  static RouteHandlerBuilder MapDelete(this IEndpointRouteBuilder b, params object[] a);
  static B AllowAnonymous<B>(this B b, params object[] a) where B : IEndpointConventionBuilder;
  static B RequireAuthorization<B>(this B b, params object[] a) where B : IEndpointConventionBuilder;
  static B WithName<B>(this B b, params object[] a) where B : IEndpointConventionBuilder;
  static B WithSummary<B>(this B b, params object[] a) where B : IEndpointConventionBuilder;
  static B WithDescription<B>(this B b, params object[] a) where B : IEndpointConventionBuilder;
  static B WithTags<B>(this B b, params object[] a) where B : IEndpointConventionBuilder;
  static RouteHandlerBuilder Produces(this RouteHandlerBuilder b, params object[] a);
  static RouteHandlerBuilder Produces<T>(this RouteHandlerBuilder b, params object[] a);
}
