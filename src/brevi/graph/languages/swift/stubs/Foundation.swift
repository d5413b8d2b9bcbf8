// The types that projects most often extend, and the functions that hand a value back.

struct Data: Hashable, Codable {}
struct URL: Hashable, Codable {
    var path: String
    var absoluteString: String
    var lastPathComponent: String
    var pathExtension: String
    var host: String?
    func deletingLastPathComponent() -> URL {}
    func appendingPathExtension(_ name: String) -> URL {}
    func appending(path: String) -> URL {}
    func appendingPathComponent(_ name: String, isDirectory: Bool = false) -> URL {}
}

struct Date: Hashable, Comparable, Codable {
    static var now: Date
    var timeIntervalSince1970: Double
    func addingTimeInterval(_ seconds: Double) -> Date {}
    func timeIntervalSince(_ other: Date) -> Double {}
}

class JSONDecoder {
    func decode<T>(_ type: T.Type, from data: Data) -> T {}
}

func XCTUnwrap<T>(_ value: T?, _ message: String = "") -> T {}
