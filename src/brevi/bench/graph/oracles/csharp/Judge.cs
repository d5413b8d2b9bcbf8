// Usage: Judge REQUEST calls|names
// Prints a row for each written call or name: where Roslyn binds it.
using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

static class Judge
{
    static void Main(string[] arguments)
    {
        var request = JsonSerializer.Deserialize<Request>(File.ReadAllText(arguments[0]));
        var projects = new Projects(request);
        using var output = new StreamWriter(Console.OpenStandardOutput());
        foreach (var files in request.Files.GroupBy(projects.Owner))
        {
            var compilation = projects.Compile(files.Key);
            foreach (var tree in compilation.SyntaxTrees.Where(each => files.Contains(each.FilePath)))
            {
                var model = compilation.GetSemanticModel(tree);
                foreach (var row in arguments[1] == "names" ? Names.Rows(model) : Calls(model))
                    output.WriteLine(JsonSerializer.Serialize(row));
            }
        }
    }

    static IEnumerable<object> Calls(SemanticModel model)
    {
        foreach (var node in model.SyntaxTree.GetRoot().DescendantNodes())
            if (Name(node) is { } name && name.Text != "nameof")
                yield return Site(model, node, name);
    }

    static SyntaxToken? Name(SyntaxNode node) => node switch
    {
        InvocationExpressionSyntax call => LastName(call.Expression),
        ObjectCreationExpressionSyntax creation => LastName(creation.Type),
        ImplicitObjectCreationExpressionSyntax creation => creation.NewKeyword,
        ConstructorInitializerSyntax other => other.ThisOrBaseKeyword,
        PrimaryConstructorBaseTypeSyntax parent => LastName(parent.Type),
        _ => null,
    };

    public static SyntaxToken? LastName(SyntaxNode node) => node switch
    {
        SimpleNameSyntax name => name.Identifier,
        QualifiedNameSyntax name => name.Right.Identifier,
        AliasQualifiedNameSyntax name => name.Name.Identifier,
        MemberAccessExpressionSyntax access => access.Name.Identifier,
        MemberBindingExpressionSyntax binding => binding.Name.Identifier,
        _ => null,
    };

    static object Site(SemanticModel model, SyntaxNode node, SyntaxToken name)
    {
        var (status, symbols) = Bind(model, node);
        return new
        {
            file = node.SyntaxTree.FilePath,
            name = name.ValueText,
            line = Line(name.GetLocation()),
            start_line = Line(node.GetLocation()),
            status,
            targets = symbols.SelectMany(Targets).Distinct(),
        };
    }

    // An argument whose interface is in a missing package fits only the overload for `object`.
    public static bool IsFallback(SemanticModel model, SyntaxNode node, IMethodSymbol method) =>
        node is InvocationExpressionSyntax call
        && model.GetMemberGroup(call.Expression).Length > 1
        && call.ArgumentList.Arguments.Zip(method.Parameters).Any(pair =>
            pair.Second.Type.SpecialType == SpecialType.System_Object
            && model.GetTypeInfo(pair.First.Expression).Type is { } type
            && type.AllInterfaces.Append(type.BaseType).Any(each => each?.TypeKind == TypeKind.Error));

    static (string, ISymbol[]) Bind(SemanticModel model, SyntaxNode node)
    {
        if (model.GetSymbolInfo(node).Symbol is not IMethodSymbol method) return ("unknown", []);
        if (method.MethodKind == MethodKind.DelegateInvoke) return ("indirect", []);
        method = (method.ReducedFrom ?? method).OriginalDefinition;
        if (!method.Locations.Any(each => each.IsInSource)) return ("external", []);
        if (IsFallback(model, node, method)) return ("unknown", []);
        if (!method.IsImplicitlyDeclared)
            return ("internal", [method, method.PartialImplementationPart, method.PartialDefinitionPart]);
        // What the compiler writes, such as a record's Equals, has no declaration to point at.
        return method.MethodKind == MethodKind.Constructor
            ? ("internal", [method.ContainingType])
            : ("external", []);
    }

    static IEnumerable<object> Targets(ISymbol symbol) =>
        from place in symbol?.Locations ?? []
        where place.IsInSource
        select new
        {
            file = place.SourceTree.FilePath,
            name = symbol.Name == ".ctor" ? symbol.ContainingType.Name : symbol.Name,
            line = Line(place),
            start_line = Line(place.SourceTree.GetRoot().FindToken(place.SourceSpan.Start).Parent.GetLocation()),
        };

    public static int Line(Location place) => place.GetLineSpan().StartLinePosition.Line + 1;
}
