// Gives a row of a key of names for each name that Roslyn binds, except a namespace's.
using System.Collections.Generic;
using System.Linq;
using Microsoft.CodeAnalysis;
using Microsoft.CodeAnalysis.CSharp;
using Microsoft.CodeAnalysis.CSharp.Syntax;

static class Names
{
    public static IEnumerable<object> Rows(SemanticModel model) =>
        from name in model.SyntaxTree.GetRoot().DescendantNodes().OfType<SimpleNameSyntax>()
        where !name.IsVar && !IsUnsureCallee(model, name)
        let symbol = model.GetSymbolInfo(name).Symbol
        where symbol is not (null or INamespaceSymbol or IErrorTypeSymbol)
        let answers = Answers(model, name, symbol).Where(each => each is { IsImplicitlyDeclared: false })
        let targets = answers.SelectMany(each => each.Locations).Where(each => each.IsInSource)
        select new object[]
        {
            name.SyntaxTree.FilePath,
            Judge.Line(name.Identifier.GetLocation()),
            name.Identifier.ValueText,
            IsMember(symbol) && symbol.Locations.Any(each => each.IsInSource) && targets.Any(),
            targets.Select(each => new object[] { each.SourceTree.FilePath, Judge.Line(each) }),
        };

    static bool IsUnsureCallee(SemanticModel model, SimpleNameSyntax name) =>
        Around(name) is InvocationExpressionSyntax call
        && model.GetSymbolInfo(call).Symbol is IMethodSymbol method
        && Judge.IsFallback(model, call, method);

    // The node that holds a name together with its qualifiers.
    static SyntaxNode Around(SimpleNameSyntax name) =>
        Judge.LastName(name.Parent) == name.Identifier ? name.Parent.Parent : name.Parent;

    static IEnumerable<ISymbol> Answers(SemanticModel model, SimpleNameSyntax name, ISymbol symbol)
    {
        if (symbol is IMethodSymbol method)
        {
            method = (method.ReducedFrom ?? method).OriginalDefinition;
            var type = method.MethodKind == MethodKind.Constructor ? method.ContainingType : null;
            return [method, method.PartialImplementationPart, method.PartialDefinitionPart, type];
        }
        var constructor = Around(name) is ObjectCreationExpressionSyntax or PrimaryConstructorBaseTypeSyntax
            ? model.GetSymbolInfo(Around(name)).Symbol
            : null;
        return [symbol.OriginalDefinition, constructor?.OriginalDefinition, model.GetAliasInfo(name)];
    }

    // A type, or a member of one that has a name.
    static bool IsMember(ISymbol symbol) =>
        symbol is INamedTypeSymbol or IFieldSymbol or IPropertySymbol or IEventSymbol
            or IMethodSymbol { MethodKind: not MethodKind.LocalFunction }
        && symbol.ContainingType is not ({ IsAnonymousType: true } or { IsTupleType: true });
}
