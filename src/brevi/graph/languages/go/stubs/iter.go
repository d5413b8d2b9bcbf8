package iter

type Seq[V any] func(yield func(V) bool)
type Seq2[K any, V any] func(yield func(K, V) bool)

func Pull[V any](items Seq[V]) (func() (V, bool), func())
