// The parts of the standard library through which a project's own types can pass.

protocol Error {}
protocol Encodable {}
protocol Decodable {}
protocol Codable: Encodable, Decodable {}
protocol Equatable {}
protocol Hashable: Equatable {}
protocol Comparable: Equatable {}
protocol CaseIterable {
    static var allCases: [Self] { get }
}
protocol StringProtocol: Collection<Character>, Hashable, Comparable, Codable {}
struct Bool: Hashable, Codable {}
struct Int: Hashable, Comparable, Codable {
    var description: String
}
struct Double: Hashable, Comparable, Codable {
    var description: String
}
struct Character: Hashable {}
struct Substring: StringProtocol {}
struct Tuple<Item> {}

struct String: StringProtocol {
    func lowercased() -> String {}
    func uppercased() -> String {}
    var capitalized: String
    func hasPrefix(_ prefix: String) -> Bool {}
    func hasSuffix(_ suffix: String) -> Bool {}
    func appending(_ other: String) -> String {}
    func trimmingCharacters(in set: Any) -> String {}
    func replacingOccurrences(of old: Any, with new: Any) -> String {}
    func components(separatedBy separator: Any) -> [String] {}
    func data(using encoding: Any, allowLossyConversion: Bool = false) -> Data? {}
}

enum Optional<Wrapped> {
    func map<U>(_ transform: (Wrapped) -> U) -> U? {}
    func flatMap<U>(_ transform: (Wrapped) -> U?) -> U? {}
}

enum Result<Success, Failure> {
    case success(Success)
    case failure(Failure)
    init(catching body: () -> Success) {}
    func get() -> Success {}
    func map<U>(_ transform: (Success) -> U) -> Result<U, Failure> {}
    func mapError<U>(_ transform: (Failure) -> U) -> Result<Success, U> {}
    func flatMap<U>(_ transform: (Success) -> Result<U, Failure>) -> Result<U, Failure> {}
}

protocol Sequence<Element> {
    var first: Element? { get }
    var last: Element? { get }
    var count: Int { get }
    var isEmpty: Bool { get }
    var lazy: Self { get }
    func makeIterator() -> AnyIterator<Element>
    func map<U>(_ transform: (Element) -> U) -> [U]
    func compactMap<U>(_ transform: (Element) -> U?) -> [U]
    func flatMap<U>(_ transform: (Element) -> Sequence<U>) -> [U]
    func filter(_ test: (Element) -> Bool) -> Self
    func forEach(_ body: (Element) -> Void)
    func first(where test: (Element) -> Bool) -> Element?
    func last(where test: (Element) -> Bool) -> Element?
    func firstIndex(where test: (Element) -> Bool) -> Int?
    func contains(_ element: Element) -> Bool
    func contains(where test: (Element) -> Bool) -> Bool
    func lastIndex(where test: (Element) -> Bool) -> Int?
    func count(where test: (Element) -> Bool) -> Int
    func allSatisfy(_ test: (Element) -> Bool) -> Bool
    func reduce<U>(_ initial: U, _ next: (U, Element) -> U) -> U
    func reduce<U>(into initial: U, _ next: (U, Element) -> Void) -> U
    func sorted(by order: (Element, Element) -> Bool = x) -> [Element]
    func min(by order: (Element, Element) -> Bool = x) -> Element?
    func max(by order: (Element, Element) -> Bool = x) -> Element?
    func randomElement() -> Element?
    func reversed() -> [Element]
    func shuffled() -> [Element]
    func prefix(_ count: Int) -> Self
    func prefix(while test: (Element) -> Bool) -> Self
    func drop(while test: (Element) -> Bool) -> Self
    func split(whereSeparator test: (Element) -> Bool) -> [Self]
    func split(separator: Element) -> [Self]
    func suffix(_ count: Int) -> Self
    func dropFirst(_ count: Int = 1) -> Self
    func dropLast(_ count: Int = 1) -> Self
    func enumerated() -> [(offset: Int, element: Element)]
    func joined(separator: String) -> String
}

protocol Collection<Element>: Sequence<Element> {}
protocol BidirectionalCollection<Element>: Collection<Element> {}
protocol AsyncSequence<Element>: Sequence<Element> {}
protocol RandomAccessCollection<Element>: Collection<Element> {}
struct Range<Bound>: Collection<Bound> {}
struct AsyncStream<Element>: AsyncSequence<Element> {}
struct AsyncThrowingStream<Element, Failure>: AsyncSequence<Element> {}
struct ArraySlice<Element>: RandomAccessCollection<Element> {}

struct AnyIterator<Element> {
    func next() -> Element? {}
}

struct Array<Element>: RandomAccessCollection<Element> {
    init(_ elements: Sequence<Element>) {}
    init(repeating element: Element, count: Int) {}
    var indices: Range<Int>
    subscript(index: Int) -> Element {}
    subscript(range: Range<Int>) -> [Element] {}
    func append(_ element: Element) {}
    func append(contentsOf elements: [Element]) {}
    func insert(_ element: Element, at index: Int) {}
    func remove(at index: Int) -> Element {}
    func removeFirst() -> Element {}
    func removeLast() -> Element {}
    func removeAll(where test: (Element) -> Bool) {}
    func popLast() -> Element? {}
    func sort(by order: (Element, Element) -> Bool) {}
}

struct Set<Element>: Collection<Element> {
    init(_ elements: Sequence<Element>) {}
    func insert(_ element: Element) {}
    func remove(_ element: Element) -> Element? {}
    func union(_ other: Any) -> Self {}
    func intersection(_ other: Any) -> Self {}
    func subtracting(_ other: Any) -> Self {}
}

struct Dictionary<Key, Value>: Collection<(key: Key, value: Value)> {
    init(uniqueKeysWithValues pairs: Sequence<(Key, Value)>) {}
    var keys: [Key]
    var values: [Value]
    subscript(key: Key) -> Value? {}
    subscript(key: Key, default value: Value) -> Value {}
    func mapValues<U>(_ transform: (Value) -> U) -> [Key: U] {}
    func compactMapValues<U>(_ transform: (Value) -> U?) -> [Key: U] {}
    func merging(_ other: Any, uniquingKeysWith pick: (Value, Value) -> Value) -> Self {}
    func removeValue(forKey key: Key) -> Value? {}
}

struct Task<Success> {
    init(priority: Any = x, operation: () -> Success) {}
    var value: Success
}

struct TaskGroup<Child>: AsyncSequence<Child> {
    func addTask(priority: Any = x, operation: () -> Child) {}
    func next() -> Child? {}
}

struct CheckedContinuation<Value, Failure> {
    func resume(returning value: Value) {}
    func resume(throwing error: Failure) {}
    func resume(with result: Result<Value, Failure>) {}
}

class MainActor {
    static func run<T>(body: () -> T) -> T {}
}

func withTaskGroup<C, T>(of type: C.Type, returning: Any = x, body: (TaskGroup<C>) -> T) -> T {}
func withThrowingTaskGroup<C, T>(of type: C.Type, returning: Any = x, body: (TaskGroup<C>) -> T) -> T {}
func withCheckedContinuation<T>(_ body: (CheckedContinuation<T, Never>) -> Void) -> T {}
func withCheckedThrowingContinuation<T>(_ body: (CheckedContinuation<T, Error>) -> Void) -> T {}

// This stands for an initialiser, whose result has other type arguments than its parameters.
func Dictionary<K, V>(grouping values: Sequence<V>, by key: (V) -> K) -> [K: [V]] {}

func min<T>(_ one: T, _ others: T...) -> T {}
func max<T>(_ one: T, _ others: T...) -> T {}
func abs<T>(_ value: T) -> T {}
func stride<T>(from start: T, to end: T, by step: Any) -> [T] {}
func stride<T>(from start: T, through end: T, by step: Any) -> [T] {}
func zip<A, B>(_ one: Sequence<A>, _ other: Sequence<B>) -> [(A, B)] {}
