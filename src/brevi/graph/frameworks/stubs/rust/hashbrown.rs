type HashMap<K, V> = std::HashMap<K, V>;
