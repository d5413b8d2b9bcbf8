type OnceCell<T> = OnceLock<T>;
type Lazy<T> = LazyLock<T>;
