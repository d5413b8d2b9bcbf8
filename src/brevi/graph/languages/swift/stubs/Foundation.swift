// The types that projects most often extend, and the functions that hand a value back.

struct Data: Hashable, Codable {}
struct URL: Hashable, Codable {
    var path: String
    var absoluteString: String
    func appendingPathComponent(_ name: String, isDirectory: Bool = false) -> URL {}
}

class JSONDecoder {
    func decode<T>(_ type: T.Type, from data: Data) -> T {}
}

func XCTUnwrap<T>(_ value: T?, _ message: String = "") -> T {}
