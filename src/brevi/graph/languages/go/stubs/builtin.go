// Go's containers, with the types that `range` and indexing give as fields. A name that is missing
// here is simply external.
package builtin

type Slice[T any] struct {
	key_     int
	element_ T
}

type Map[K any, V any] struct {
	key_     K
	element_ V
}

type Channel[T any] struct {
	key_     T
	element_ T
}

func append[S any](items S, more ...any) S
func min[T any](first T, more ...any) T
func max[T any](first T, more ...any) T
