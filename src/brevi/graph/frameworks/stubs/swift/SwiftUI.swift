// Views, so that a project's own modifiers are found along a chain of the framework's.

struct ModifiedContent: View {}

protocol View {
    // The result of any method that is not listed here.
    typealias UnlistedResult = ModifiedContent

    func onChange<V>(of value: V, initial: Bool = false, _ action: (V, V) -> Void) -> ModifiedContent

    // Projects overload these for types of their own.
    func accessibilityLabel(_ label: String) -> ModifiedContent
    func accessibilityLabel(_ label: Text) -> ModifiedContent
    func navigationTitle(_ title: String) -> ModifiedContent
    func navigationTitle(_ title: Text) -> ModifiedContent
    func font(_ font: Font?) -> ModifiedContent
    func foregroundColor(_ color: Color?) -> ModifiedContent
    func foregroundStyle(_ style: ShapeStyle) -> ModifiedContent
    func background(_ style: ShapeStyle) -> ModifiedContent
    func padding(_ length: Double) -> ModifiedContent
    func padding(_ edges: Edge.Set, _ length: Double? = nil) -> ModifiedContent
}

protocol ViewModifier {
    typealias Content = ModifiedContent
}

struct ForEach<Element>: View {
    init(_ data: Sequence<Element>, id: Any = x, content: (Element) -> Any) {}
}

struct List<Element>: View {
    init(_ data: Sequence<Element>, id: Any = x, selection: Any = x, rowContent: (Element) -> Any) {}
}

struct Text: View {
    func font(_ font: Font?) -> Text {}
    func fontWeight(_ weight: Any) -> Text {}
    func foregroundColor(_ color: Color?) -> Text {}
    func bold() -> Text {}
    func italic() -> Text {}
}

struct Image: View {
    func resizable() -> Image {}
    func renderingMode(_ mode: Any) -> Image {}
}

protocol Shape: View {}
struct Capsule: Shape {}
struct Circle: Shape {}
struct Rectangle: Shape {}
struct RoundedRectangle: Shape {}

struct AnyView: View {}
struct Button: View {}
struct Divider: View {}
struct EmptyView: View {}
struct Form: View {}
struct GeometryReader: View {}
struct Grid: View {}
struct Group: View {}
struct HStack: View {}
struct Label: View {}
struct LazyHGrid: View {}
struct LazyHStack: View {}
struct LazyVGrid: View {}
struct LazyVStack: View {}
struct Link: View {}
struct Menu: View {}
struct NavigationLink: View {}
struct NavigationSplitView: View {}
struct NavigationStack: View {}
struct NavigationView: View {}
struct Picker: View {}
struct ProgressView: View {}
struct ScrollView: View {}
struct Section: View {}
struct SecureField: View {}
struct Slider: View {}
struct Spacer: View {}
struct TabView: View {}
struct TextEditor: View {}
struct TextField: View {}
struct Toggle: View {}
struct VStack: View {}
struct ZStack: View {}
