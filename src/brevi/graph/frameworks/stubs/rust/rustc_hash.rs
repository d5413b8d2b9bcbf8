type FxHashMap<K, V> = std::HashMap<K, V>;
type FxHashSet<T> = HashSet<T>;
