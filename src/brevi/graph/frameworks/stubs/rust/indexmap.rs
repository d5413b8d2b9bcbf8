type IndexMap<K, V> = HashMap<K, V>;
