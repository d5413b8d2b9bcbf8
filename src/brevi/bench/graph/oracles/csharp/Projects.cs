// One compilation for each project file, from as much of MSBuild as can be read without running it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using System.Xml;
using System.Xml.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;

record Request(string Root, string[] Files, string[] Projects, string[] Assemblies, string Framework);

class Projects(Request request)
{
    const string Implicit = "System System.Collections.Generic System.IO System.Linq System.Net.Http"
        + " System.Threading System.Threading.Tasks";
    const string ImplicitInHosts = " Microsoft.Extensions.Configuration Microsoft.Extensions.Hosting"
        + " Microsoft.Extensions.DependencyInjection Microsoft.Extensions.Logging";
    const string ImplicitOnWeb = " System.Net.Http.Json Microsoft.AspNetCore.Builder"
        + " Microsoft.AspNetCore.Hosting Microsoft.AspNetCore.Http Microsoft.AspNetCore.Routing";

    const string Friend = @"InternalsVisibleTo\(\s*""([\w.]+)\s*,";

    readonly MetadataReference[] framework =
        [.. request.Assemblies.Select(path => MetadataReference.CreateFromFile(path))];
    readonly Dictionary<string, (CSharpCompilation Compilation, string[] Above)> built = [];

    // The project nearest above a file. Those with none share the project "".
    public string Owner(string file) => request.Projects
        .Where(project => file.StartsWith(Folder(project), StringComparison.Ordinal))
        .OrderByDescending(project => Folder(project).Length).FirstOrDefault() ?? "";

    public CSharpCompilation Compile(string project)
    {
        if (built.TryGetValue(project, out var done)) return done.Compilation;
        built[project] = (null, []);
        var elements = Elements(project).ToList();
        IEnumerable<XElement> Named(string name) => elements.Where(each => each.Name.LocalName == name);
        IEnumerable<string> Paths(string name) => Named(name)
            .SelectMany(each => ((string)each.Attribute("Include") ?? "").Split(';'))
            .Select(path => Relative(Folder(project) + path.Replace('\\', '/')));

        var direct = Paths("ProjectReference").Where(request.Projects.Contains)
            .Where(each => Compile(each) != null).ToList();
        string[] above = [.. direct.SelectMany(each => built[each].Above).Concat(direct).Distinct()];

        var major = int.Parse(Regex.Match(request.Framework, @"\d+").Value);
        var symbols = Named("DefineConstants").SelectMany(each => each.Value.Split(';'))
            .Select(each => each.Trim()).Where(SyntaxFacts.IsValidIdentifier)
            .Concat(["DEBUG", "TRACE", "NET", "NETCOREAPP", $"NET{major}_0"])
            .Concat(["NETCOREAPP2_1_OR_GREATER", "NETCOREAPP3_0_OR_GREATER", "NETCOREAPP3_1_OR_GREATER"])
            .Concat(Enumerable.Range(5, major - 4).Select(version => $"NET{version}_0_OR_GREATER"));
        var options = new CSharpParseOptions(LanguageVersion.Preview, preprocessorSymbols: symbols);

        var linked = Paths("Compile").Select(Glob).ToList();
        var trees = request.Files
            .Where(file => Owner(file) == project || linked.Any(glob => glob.IsMatch(file)))
            .Select(file => CSharpSyntaxTree.ParseText(Read(file), options, file))
            .ToList();
        trees.Add(CSharpSyntaxTree.ParseText(Generated(project, Named, trees), options));
        var name = Named("AssemblyName").LastOrDefault()?.Value;
        if (name == null || name.Contains('$')) name = Path.GetFileNameWithoutExtension(project);
        var compilation = CSharpCompilation.Create(
            name == "" ? "Loose" : name,
            trees,
            framework.Concat(above.Select(each => built[each].Compilation.ToMetadataReference())),
            new CSharpCompilationOptions(OutputKind.ConsoleApplication, allowUnsafe: true));
        built[project] = (compilation, above);
        return compilation;
    }

    // What the SDK would write into obj/.
    static string Generated(string project, Func<string, IEnumerable<XElement>> named, List<SyntaxTree> trees)
    {
        var sdk = (string)named("Project").LastOrDefault()?.Attribute("Sdk") ?? "";
        var names = Implicit;
        if (sdk.EndsWith(".Web") || sdk.EndsWith(".Worker")) names += ImplicitInHosts;
        if (sdk.EndsWith(".Web")) names += ImplicitOnWeb;
        var isOn = project == "" || named("ImplicitUsings").LastOrDefault()?.Value is "enable" or "true";
        var usings = isOn ? names.Split(' ').ToList() : [];
        foreach (var item in named("Using"))
        {
            usings.Remove((string)item.Attribute("Remove"));
            if ((string)item.Attribute("Include") is not { } name) continue;
            if ((string)item.Attribute("Alias") is { } alias) name = $"{alias} = {name}";
            usings.Add((bool?)item.Attribute("Static") == true ? "static " + name : name);
        }
        var friends = named("InternalsVisibleTo").Select(each => (string)each.Attribute("Include"))
            .Select(each => each?.Replace("$(AssemblyName)", Path.GetFileNameWithoutExtension(project)))
            // Nothing is signed here, so InternalsVisibleTo is repeated without its public key.
            .Concat(trees.SelectMany(tree => Regex.Matches(tree.ToString(), Friend)).Select(each => each.Groups[1].Value));
        return string.Concat(usings.Select(each => $"global using {each};\n").Concat(friends.Select(
            each => $"[assembly: System.Runtime.CompilerServices.InternalsVisibleTo(\"{each}\")]\n")));
    }

    // The elements that apply, of each Directory.Build.props above a project and then of itself.
    IEnumerable<XElement> Elements(string project)
    {
        var files = new List<string> { project };
        for (var folder = Folder(project); ; folder = Folder(folder.TrimEnd('/')))
        {
            files.Insert(0, folder + "Directory.Build.props");
            if (folder == "") break;
        }
        return files.Where(file => File.Exists(Path.Join(request.Root, file))).SelectMany(Parse)
            .Where(each => each.AncestorsAndSelf().All(Holds));
    }

    IEnumerable<XElement> Parse(string file)
    {
        try { return XDocument.Parse(Read(file)).Descendants(); }
        catch (XmlException) { return []; }
    }

    // Only a test for one target framework is evaluated. Any other condition is taken to hold.
    bool Holds(XElement element)
    {
        var condition = (string)element.Attribute("Condition") ?? "";
        var wanted = Regex.Matches(condition, @"\$\(TargetFramework\)'\s*==\s*'([^']*)'");
        return wanted.Count == 0 || wanted.Any(each => each.Groups[1].Value == request.Framework);
    }

    // Only LF ends a line of a key.
    string Read(string file) => Regex.Replace(
        File.ReadAllText(Path.Join(request.Root, file)), "[\u0085\u2028\u2029]", " ");

    string Relative(string path) =>
        Path.GetRelativePath(request.Root, Path.Join(request.Root, path)).Replace('\\', '/');

    static string Folder(string path) => path[..(path.LastIndexOf('/') + 1)];

    static Regex Glob(string path) =>
        new("^" + Regex.Escape(path).Replace(@"\*\*/", "(.*/)?").Replace(@"\*", "[^/]*") + "$");
}
